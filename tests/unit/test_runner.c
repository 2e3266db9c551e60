/* The runner, with an executor that starts nothing. */
#include "suites.h"

#include "engine/runner.h"

#include <string.h>

struct fake {
    struct plan plan;
    struct journal journal;
    LIST_OF(const struct step *) running; /* the oldest ends first */
    struct pairs fates; /* by step: "fail", "no", "race", "restless", or a result */
    const char *stored; /* a stage's key */
    const char *last_key;
    bool stopping;
    struct strings seen; /* +ID for a start, -ID for an end */
    struct pairs reasons;
};

static void start(void *context, const struct step *step, const char *key, bool was_cut)
{
    (void)was_cut;
    struct fake *fake = context;
    *LIST_ADD(fake->running) = step;
    fake->last_key = key;
    strings_add(&fake->seen, text_format("+%s", step->id));
}

static struct ending wait_for_oldest(void *context)
{
    struct fake *fake = context;
    const struct step *step = fake->running.items[0];
    memmove((void *)fake->running.items, (void *)(fake->running.items + 1),
            --fake->running.count * sizeof(void *));
    strings_add(&fake->seen, text_format("-%s", step->id));
    const char *fate = pairs_get(fake->fates, step->id);
    if (fake->stopping)
        return (struct ending){step, STOPPED};
    if (text_equal(fate, "fail") || text_equal(fate, "race"))
        return (struct ending){step, FAILED, EXIT_FAILED,
                               .again = text_equal(fate, "race") ? fate : NULL};
    if (text_equal(fate, "no"))
        return (struct ending){step, FAILED, EXIT_CHECK_FAILED};
    return (struct ending){step, DONE, .result = fate,
                           .again = text_equal(fate, "restless") ? fate : NULL};
}

static void stop_all(void *context)
{
    ((struct fake *)context)->stopping = true;
}

static bool never(void *context)
{
    (void)context;
    return false;
}

static const char *restore(void *context, const struct stage *stage, const char *key)
{
    (void)stage;
    return text_equal(((struct fake *)context)->stored, key) ? key : NULL;
}

static const char *probe(const struct plan *plan, const struct step *step)
{
    (void)plan;
    return text_equal(step->id, "uneasy") ? "it is never at rest" : NULL;
}

static void hear(void *context, const struct event *event)
{
    if (event->kind == EVENT_STARTED)
        pairs_put(&((struct fake *)context)->reasons, event->step->id, event->text);
}

static struct step *add(struct fake *fake, const char *id, double seconds, const char *needs)
{
    struct step *step = LIST_ADD(fake->plan.steps);
    *step = (struct step){STEP_TEST, id, .needs = text_split(needs, " "), .seconds = seconds};
    return step;
}

static void expect_run(struct fake *fake, struct run_request request, enum exit_code code,
                       const char *seen)
{
    fake->seen = (struct strings){0};
    fake->stopping = false;
    struct executor executor = {fake, probe, start, wait_for_oldest, stop_all, never, restore};
    enum exit_code found = run_graph(&fake->plan, request, &fake->journal, &executor,
                                     (struct listener){fake, hear}, &(struct diag){0});
    assert_string_equal(strings_join(fake->seen, " "), seen);
    assert_int_equal(found, code);
}

static void expect(struct fake *fake, enum exit_code code, const char *seen)
{
    expect_run(fake, (struct run_request){0}, code, seen);
}

static struct fake *diamond(long long jobs)
{
    struct fake *fake = NEW(struct fake);
    fake->plan.jobs = jobs;
    add(fake, "top", 1, "");
    add(fake, "short", 5, "top");
    add(fake, "first", 2, "top");
    add(fake, "second", 9, "first");
    add(fake, "end", 1, "short second");
    return fake;
}

static void the_longest_path_starts_first_within_the_jobs(void **state)
{
    (void)state;
    expect(diamond(1), EXIT_OK, "+top -top +first -first +second -second +short -short +end -end");
    expect(diamond(2), EXIT_OK, "+top -top +first +short -first +second -short -second +end -end");
    struct fake *fake = diamond(1);
    plan_step(&fake->plan, "short")->kind = STEP_COMPARE;
    expect(fake, EXIT_OK, "+top -top +short -short +first -first +second -second +end -end");
}

static void only_what_a_change_reaches_runs_again(void **state)
{
    (void)state;
    struct fake *fake = diamond(1);
    pairs_put(&fake->fates, "second", "the same bytes");
    expect(fake, EXIT_OK, "+top -top +first -first +second -second +short -short +end -end");
    expect(fake, EXIT_OK, "");
    pairs_put(&plan_step(&fake->plan, "first")->inputs, "fix.patch", "1");
    expect(fake, EXIT_OK, "+first -first +second -second");
    assert_string_equal(pairs_get(fake->reasons, "first"), "fix.patch was added");
    assert_string_equal(pairs_get(fake->reasons, "second"), "the result of first changed");
}

static void a_failure_stops_the_others_and_the_next_run_goes_on(void **state)
{
    (void)state;
    struct fake *fake = diamond(2);
    pairs_put(&fake->fates, "first", "fail");
    expect(fake, EXIT_FAILED, "+top -top +first +short -first -short");
    fake->fates.count = 0;
    expect(fake, EXIT_OK, "+first +short -first +second -short -second +end -end");
    assert_string_equal(pairs_get(fake->reasons, "short"), "it was interrupted");
}

static void a_check_that_says_no_may_let_the_build_go_on(void **state)
{
    (void)state;
    struct fake *fake = diamond(1);
    pairs_put(&fake->fates, "second", "no");
    expect(fake, EXIT_CHECK_FAILED, "+top -top +first -first +second -second");
    plan_step(&fake->plan, "second")->go_on = true;
    expect(fake, EXIT_CHECK_FAILED, "+second -second +short -short +end -end");
}

static void tries_are_limited(void **state)
{
    (void)state;
    struct fake fake = {0};
    add(&fake, "uneasy", 1, "");
    pairs_put(&fake.fates, "uneasy", "race");
    expect(&fake, EXIT_FAILED, "+uneasy -uneasy +uneasy -uneasy");
    pairs_put(&fake.fates, "uneasy", "restless");
    expect(&fake, EXIT_FAILED, "+uneasy -uneasy +uneasy -uneasy +uneasy -uneasy");
}

static void only_and_until(void **state)
{
    (void)state;
    struct fake *fake = diamond(1);
    const struct step *first = plan_step(&fake->plan, "first");
    expect_run(fake, (struct run_request){.only = first}, EXIT_BAD_INPUT, "");
    expect_run(fake, (struct run_request){.until = first}, EXIT_OK,
               "+top -top +first -first +short -short");
    expect_run(fake, (struct run_request){.only = first}, EXIT_OK, "+first -first");
}

static struct fake *with_a_stage(void)
{
    struct fake *fake = NEW(struct fake);
    *LIST_ADD(fake->plan.stages) = (struct stage){"one", .storable = true};
    struct step *step = add(fake, "configure", 1, "");
    step->kind = STEP_CONFIGURE;
    step->stage = "one";
    step = add(fake, "build", 1, "configure");
    step->kind = STEP_BUILD;
    step->stage = "one";
    return fake;
}

static void a_stage_comes_whole_from_the_store_or_is_built_whole(void **state)
{
    (void)state;
    struct fake *first = with_a_stage(), *second = with_a_stage();
    expect(first, EXIT_OK, "+configure -configure +build -build");
    second->stored = first->last_key;
    expect(second, EXIT_OK, "");
    expect(second, EXIT_OK, "");
    pairs_put(&plan_step(&second->plan, "build")->inputs, "its targets", "more");
    expect(second, EXIT_OK, "+configure -configure +build -build");
}

static void a_step_undoes_the_later_ones_of_its_stage(void **state)
{
    (void)state;
    struct fake *fake = with_a_stage();
    add(fake, "test", 1, "build");
    expect(fake, EXIT_OK, "+configure -configure +build -build +test -test");
    expect_run(fake, (struct run_request){.only = fake->plan.steps.items}, EXIT_OK,
               "+configure -configure");
    expect(fake, EXIT_OK, "+build -build");
}

int test_runner(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_path_starts_first_within_the_jobs),
        cmocka_unit_test(only_what_a_change_reaches_runs_again),
        cmocka_unit_test(a_failure_stops_the_others_and_the_next_run_goes_on),
        cmocka_unit_test(a_check_that_says_no_may_let_the_build_go_on),
        cmocka_unit_test(tries_are_limited),
        cmocka_unit_test(only_and_until),
        cmocka_unit_test(a_stage_comes_whole_from_the_store_or_is_built_whole),
        cmocka_unit_test(a_step_undoes_the_later_ones_of_its_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
