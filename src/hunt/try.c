#include "hunt/try.h"

#include "base/digest.h"
#include "base/units.h"
#include "hunt/affected.h"
#include "model/reach.h"
#include "os/file.h"
#include "os/path.h"
#include "plan/plan.h"
#include "results/history.h"
#include "steps/source/base.h"
#include "steps/source/sync.h"
#include "steps/test/steps.h"

#include <stdlib.h>

/* It says which source was last built and described in full. */
#define READY_FILE "ready.txt"

enum { RECENT_FAILURE = 100, FIRST_WAVE = 6000, REPEATS = 2, MOST_SORTED = 200 };

static const char *readiness(const struct workbench *bench, const struct attempt *attempt)
{
    struct buffer text = {0};
    LIST_EACH (step, bench->plan->steps)
        LIST_EACH (input, step->inputs)
            if (step->kind <= STEP_CONFIGURE && !text_equal(input->name, "the commit"))
                buffer_format(&text, "%s=%s\n", input->name, input->value);
    buffer_add(&text, strings_join(attempt->components, " "));
    return text_format("%s %s", sync_digest(bench->plan->work), digest_short(text.data));
}

static bool describe_all(struct workbench *bench, struct strings components, bool kept,
                         struct described_tests *tests)
{
    LIST_EACH (component, components)
        if (!workbench_describe(bench, *component, kept, tests))
            return false;
    return true;
}

/* If neither the change nor what has happened since the last try reaches a build or a test, there
 * is no need even to copy it. */
static bool is_plainly_harmless(struct workbench *bench, struct attempt *attempt)
{
    const struct plan *plan = bench->plan;
    struct described_tests tests = {0};
    struct base base;
    LIST_EACH (file, attempt->changed)
        if (!path_is_of_kind(*file, "prose"))
            return false;
    if (plan->sources.commit ||
        !text_equal(file_read(path_join(plan->work, READY_FILE), NULL),
                    readiness(bench, attempt)) ||
        !describe_all(bench, attempt->components, true, &tests) ||
        !base_open(&base, plan, &(struct diag){0}))
        return false;
    struct index built = index_load(path_join(plan->work, BASE_INDEX));
    struct strings files = index_changes(&built, &base.files);
    strings_add_all(&files, attempt->changed);
    bench->graph = graph_read(plan_last_stage(plan)->folder);
    struct change change = change_of(bench, files, tests);
    if (change.is_built || change.in_doubt || change.strays.count)
        return false;
    LIST_EACH (test, tests)
        if (change_reaches(&change, bench, test))
            return false;
    attempt->unaffected = tests.count;
    return true;
}

struct ranked {
    const struct described_test *test;
    int score;
};

struct ranking {
    struct ranked *items;
    size_t count, capacity;
};

static int likeliest_first(const void *a, const void *b)
{
    const struct ranked *left = a, *right = b;
    return left->score != right->score ? right->score - left->score
                                       : (left->test > right->test) - (left->test < right->test);
}

static struct ranking rank(const struct workbench *bench, const struct attempt *attempt,
                           struct described_tests tests)
{
    struct change change = change_of(bench, attempt->changed, tests);
    struct runs runs = history_read(bench->home);
    struct map recent =
        map_of(runs.count ? runs.items[runs.count - 1].new_failures : (struct strings){0});
    struct ranking ranking = {0};
    LIST_EACH (test, tests)
        if (change_reaches(&change, bench, test))
            *LIST_ADD(ranking) =
                (struct ranked){test, change_affinity(&change, test) +
                                          (map_get(recent, test->name) ? RECENT_FAILURE : 0)};
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof *ranking.items, likeliest_first);
    return ranking;
}

/* Each component's tests in one run, beginning with the component of the likeliest. */
static void run_ranked(struct workbench *bench, struct ranking ranking, struct map done,
                       struct results *results, struct map *components)
{
    struct strings order = {0};
    LIST_EACH (entry, ranking)
        strings_add_once(&order, entry->test->component);
    LIST_EACH (component, order) {
        struct strings names = {0};
        size_t first = results->tests.count;
        LIST_EACH (entry, ranking)
            if (text_equal(entry->test->component, *component) && !map_get(done, entry->test->name))
                strings_add(&names, entry->test->name);
        workbench_run(bench, *component, names, false, results);
        for (size_t i = first; i < results->tests.count; i++)
            map_put(components, results->tests.items[i].name, *component);
    }
}

/* By the last description, and with only their own tools built. Returns those whose results stand.
 */
static struct map run_likeliest(struct workbench *bench, struct attempt *attempt,
                                struct map *components, bool *built)
{
    struct described_tests tests = {0};
    struct map done = {0};
    if (!describe_all(bench, attempt->components, true, &tests))
        return done;
    struct ranking all = rank(bench, attempt, tests), chosen = {0};
    struct strings tools = {0};
    LIST_EACH (entry, all) {
        if (chosen.count == FIRST_WAVE || 2 * entry->score <= all.items[0].score ||
            test_is_shard(entry->test->name) || strings_have(entry->test->words, "*"))
            continue;
        struct strings own = workbench_tools_of(bench, entry->test);
        LIST_EACH (tool, own)
            strings_add_once(&tools, *tool);
        *LIST_ADD(chosen) = *entry;
    }
    *built = workbench_build(bench, tools);
    struct results early = {0};
    if (*built)
        run_ranked(bench, chosen, done, &early, components);
    /* A test that has changed may need tools that the old description did not name. */
    struct described_tests now = {0};
    if (!early.tests.count || !describe_all(bench, attempt->components, false, &now))
        return done;
    struct map ready = map_of(tools), described = {0};
    LIST_EACH (test, now)
        map_put(&described, test->name, test);
    LIST_EACH (test, early.tests) {
        const struct described_test *description = map_get(described, test->name);
        struct strings own = description ? workbench_tools_of(bench, description) : STRINGS("");
        bool counts = lit_ran(test->code);
        LIST_EACH (tool, own)
            counts = counts && map_get(ready, *tool);
        if (!counts)
            continue;
        map_put(&done, test->name, test);
        *LIST_ADD(attempt->results.tests) = *test;
    }
    return done;
}

static struct strings failures_in(const struct results *results)
{
    struct strings names = {0};
    LIST_EACH (test, results->tests)
        if (lit_failed(test->code))
            strings_add(&names, test->name);
    return names;
}

static struct results run_again(struct workbench *bench, const struct attempt *attempt,
                                struct strings names, struct map components)
{
    struct results results = {0};
    LIST_EACH (component, attempt->components) {
        struct strings own = {0};
        LIST_EACH (name, names)
            if (text_equal(map_get(components, *name), *component))
                strings_add(&own, *name);
        workbench_run(bench, *component, own, names.count <= MOST_SORTED, &results);
    }
    return results;
}

/* Splits `names` by whether they end as `failing` says in one of a few runs. */
static struct strings take_those_that(bool failing, struct strings *names, struct workbench *bench,
                                      const struct attempt *attempt, struct map components)
{
    struct strings taken = {0};
    for (int round = 0; round < (names->count > MOST_SORTED ? 1 : REPEATS) && names->count;
         round++) {
        struct results again = run_again(bench, attempt, *names, components);
        struct map ended_so = {0};
        struct strings left = {0};
        LIST_EACH (test, again.tests)
            if (lit_ran(test->code) && lit_failed(test->code) == failing)
                map_put(&ended_so, test->name, test);
        LIST_EACH (name, *names)
            strings_add(map_get(ended_so, *name) ? &taken : &left, *name);
        *names = left;
    }
    return taken;
}

static void sort_failures(struct workbench *bench, struct attempt *attempt, struct map components)
{
    struct strings failed = failures_in(&attempt->results), owners = {0};
    struct described_tests found;
    if (failed.count)
        workbench_say(
            text_format("running %zu failed test%s again", failed.count, plural(failed.count)));
    attempt->flaky = take_those_that(false, &failed, bench, attempt, components);
    attempt->new_failures = failed;
    if (!failed.count || workbench_must_stop(bench))
        return;
    workbench_say("running what still fails without the change");
    LIST_EACH (name, failed)
        strings_add_once(&owners, map_get(components, *name));
    if (workbench_switch(bench, attempt->base) &&
        workbench_build_for(bench, owners, failed, &found))
        attempt->already_failing =
            take_those_that(true, &attempt->new_failures, bench, attempt, components);
    else if (!workbench_must_stop(bench))
        diag_warning(
            bench->diag, NULL,
            "the source does not build without the change, so every failure counts as new:\n%s",
            bench->failure);
}

/* All that the change could fail to compile, though no test may need it. */
static struct strings whole_projects(const struct workbench *bench, const struct attempt *attempt)
{
    struct strings targets = {0};
    LIST_EACH (file, attempt->changed) {
        const char *own = text_format("tools/%s/all", text_split(*file, "/").items[0]);
        if (!path_is_of_kind(*file, "prose") && !path_is_of_kind(*file, "tests"))
            strings_add_once(&targets, map_get(bench->graph.maker, own) ? own : "all");
    }
    return targets;
}

bool try_change(struct workbench *bench, struct attempt *attempt)
{
    bench->plan = plan_make(&bench->config, bench->diag);
    if (!bench->plan)
        return false;
    if (!attempt->changed.count || is_plainly_harmless(bench, attempt))
        return true;
    const char *ready = path_join(bench->plan->work, READY_FILE);
    if (!tree_remove(ready, bench->diag) || !workbench_switch(bench, bench->config.sources))
        return false;
    attempt->results = results_for(bench->plan);
    struct map components = {0};
    bool built = true;
    struct map done = run_likeliest(bench, attempt, &components, &built);
    built = built && workbench_build(bench, whole_projects(bench, attempt));
    LIST_EACH (component, attempt->components)
        built = built && workbench_build_tests(bench, *component);
    struct described_tests tests = {0};
    if (!built || !describe_all(bench, attempt->components, false, &tests) ||
        !file_write(ready, readiness(bench, attempt), bench->diag))
        return false;
    struct ranking ranking = rank(bench, attempt, tests);
    attempt->unaffected = tests.count - ranking.count;
    run_ranked(bench, ranking, done, &attempt->results, &components);
    LIST_EACH (test, attempt->results.tests)
        attempt->ran += lit_ran(test->code);
    sort_failures(bench, attempt, components);
    return !workbench_must_stop(bench);
}
