/* `llboot test`: lit suites on a work directory that is built. */
#include "cli/commands.h"

#include "cli/judging.h"
#include "cli/load.h"
#include "cluster/allocation.h"
#include "engine/busy.h"
#include "os/path.h"
#include "os/supervise.h"
#include "plan/plan.h"
#include "results/latest.h"
#include "results/policy.h"
#include "results/read.h"
#include "results/verdict.h"
#include "results/write.h"
#include "steps/executor.h"
#include "steps/test/steps.h"
#include "steps/test/suite.h"

#include <unistd.h>

static void say(const char *text)
{
    fprintf(stderr, "%s%s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", text);
}

static void count(size_t done, size_t total)
{
    if (isatty(STDERR_FILENO))
        fprintf(stderr, done < total ? "\r%zu of %zu\033[K" : "\r\033[K", done, total);
}

static bool names_component(const char *typed, const struct test_run *run)
{
    struct strings suites = run->suites;
    return text_equal(text_lower(typed), "all") || text_equal(text_lower(typed), run->component) ||
           (suites.count && suite_matches(suites.items[0], typed));
}

static bool choose_components(const struct arguments *arguments, const struct plan *plan,
                              struct strings *chosen, struct diag *diag)
{
    struct strings built = {0}, typed = {0};
    LIST_EACH (run, plan->test_runs)
        strings_add(&built, run->component);
    strings_add_all(&typed, arguments->operands);
    strings_add_all(&typed, recipe_list(&arguments->flags, OPT_TESTS));
    if (!typed.count)
        *chosen = plan->tests.count ? plan->tests : built;
    LIST_EACH (name, typed) {
        bool found = false;
        LIST_EACH (component, built) {
            if (names_component(*name, plan_test_run(plan, *component))) {
                strings_add_once(chosen, *component);
                found = true;
            }
        }
        if (!found) {
            diag_error(diag, NULL, "this work directory has built nothing named '%s'", *name);
            diag_suggest(diag, *name, built);
        }
    }
    return !diag->failed;
}

static bool is_built(const struct plan *plan, struct diag *diag)
{
    const struct step *build = plan_step_of(plan, STEP_BUILD, plan_last_stage(plan)->name);
    const char **reasons = plan_standing(plan, &(struct journal){0}, diag);
    if (reasons && !reasons[build - plan->steps.items])
        return true;
    diag_error(diag, NULL, "%s is not finished in %s, or its source has changed since", build->id,
               plan->work);
    return diag_remedy(diag, "run `llboot build --until %s` first", build->id);
}

/* A filtered run is judged, and not stored: it must never stand for the whole suite. */
static enum exit_code run_component(const struct arguments *arguments, const struct plan *plan,
                                    const char *component, struct results *all, struct diag *diag)
{
    struct test_run *run = plan_test_run(plan, component);
    if (recipe_place(&arguments->flags, OPT_TEST_TIMEOUT))
        run->timeout = recipe_number(&arguments->flags, OPT_TEST_TIMEOUT);
    if (recipe_place(&arguments->flags, OPT_TEST_TIME_LIMIT))
        run->time_limit = recipe_number(&arguments->flags, OPT_TEST_TIME_LIMIT);
    struct lit lit = lit_for(plan, run);
    lit.say = say;
    lit.count = count;
    say(text_format("testing %s", component));

    const char *path = plan_test_results(plan, component),
               *filter = json_text(arguments->own, "filter");
    struct results results = results_for(plan);
    if (!json_flag(arguments->own, "rerun-failed")) {
        if (!suite_run(&lit, filter, &results, diag))
            return EXIT_FAILED;
    } else if (!path_exists(path)) {
        diag_error(diag, NULL,
                   "the tests of %s have not run yet, so there are no failures to rerun",
                   component);
        diag_remedy(diag, "run `llboot test %s` first", component);
        return EXIT_BAD_INPUT;
    } else if (!results_read_file(&results, path, diag) || !lit_build(&lit, diag)) {
        return EXIT_FAILED;
    } else {
        suite_rerun_failures(&lit, &results, LIT_PASS);
    }
    if (!filter && !results_write(path, &results, diag))
        return EXIT_FAILED;
    if (!filter)
        results_require_a_test(&results, 0, component);
    LIST_EACH (test, results.tests)
        *LIST_ADD(all->tests) = *test;
    strings_add_all(&all->gaps, results.gaps);
    return EXIT_OK;
}

/* It keeps the build's other suites. */
static bool update_results_file(const struct plan *plan, struct strings components,
                                struct diag *diag)
{
    struct strings all = {0};
    strings_add_all(&all, plan->tests);
    LIST_EACH (component, components)
        strings_add_once(&all, *component);
    struct results results = results_for(plan);
    results_gather(plan, all, &results, diag);
    return latest_store(plan->work, &results, false, diag);
}

enum exit_code command_test(const struct arguments *arguments, struct diag *diag)
{
    bool flags_agree = judging_format(arguments, diag) &&
                       load_format(arguments, STRINGS("filter", "rerun-failed"), diag);
    struct plan *plan = flags_agree ? load_stored_plan(arguments, diag) : NULL;
    struct strings components = {0};
    struct policy policy;
    if (!plan || !choose_components(arguments, plan, &components, diag))
        return EXIT_BAD_INPUT;
    enum exit_code code = load_claim(plan->work, diag);
    if (code != EXIT_OK)
        return code;
    if (!allocation_forget_workers(plan, diag))
        return EXIT_FAILED;
    criteria_from_recipe(&plan->criteria, &arguments->flags);
    if (!components.count || !is_built(plan, diag) ||
        !policy_load(&policy, &plan->criteria, plan->work, diag))
        return EXIT_BAD_INPUT;
    if (recipe_place(&arguments->flags, OPT_JOBS))
        plan->jobs = recipe_number(&arguments->flags, OPT_JOBS);

    struct results results = results_for(plan);
    supervise_catch_signals();
    busy_begin(plan->work);
    LIST_EACH (component, components)
        if (code == EXIT_OK && !supervise_stop_signal())
            code = run_component(arguments, plan, *component, &results, diag);
    busy_end(plan->work);
    if (code != EXIT_OK || supervise_stop_signal())
        return code;
    policy.facts = results.facts;
    if (json_text(arguments->own, "filter"))
        *LIST_ADD(results.parts) =
            (struct chosen_part){.end = results.tests.count, .discovered = 1};
    else
        policy.expected_suites = expected_suites(plan, components);
    struct verdict verdict = judge(&results, &policy);
    if (!json_text(arguments->own, "filter") && !update_results_file(plan, components, diag))
        return EXIT_FAILED;
    return judging_print(arguments, &verdict, &results, diag);
}
