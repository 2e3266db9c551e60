/* `llboot test`: lit suites on a work directory that is built. */
#include "cli/commands.h"

#include "cli/judging.h"
#include "cli/load.h"
#include "cluster/crew.h"
#include "lit/steps.h"
#include "lit/suite.h"
#include "os/path.h"
#include "plan/plan.h"
#include "report/build.h"
#include "report/verdict.h"
#include "results/latest.h"
#include "results/policy.h"
#include "results/read.h"
#include "results/write.h"
#include "run/busy.h"
#include "run/supervise.h"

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

static bool names_component(const char *typed, const char *component, json_object *run)
{
    struct strings suites = json_strings(run, "suites");
    return text_equal(text_lower(typed), "all") || text_equal(text_lower(typed), component) ||
           (suites.count && suite_matches(suites.items[0], typed));
}

static bool choose_components(const struct arguments *arguments, json_object *plan,
                              struct strings *chosen, struct diag *diag)
{
    json_object *runs = json_get(plan, "test_runs");
    struct strings built = json_keys(runs), typed = {0};
    strings_add_all(&typed, arguments->operands);
    strings_add_all(&typed, recipe_list(&arguments->flags, OPT_TESTS));
    if (!typed.count)
        *chosen = json_strings(plan, "tests").count ? json_strings(plan, "tests") : built;
    LIST_EACH (name, typed) {
        bool found = false;
        LIST_EACH (component, built) {
            if (names_component(*name, *component, json_get(runs, *component))) {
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

static bool is_built(json_object *plan, const char *component, struct diag *diag)
{
    const char *id = json_text(json_get(json_get(plan, "test_runs"), component), "built_by");
    if (build_step_is_done(build_status(plan, diag), id))
        return true;
    diag_error(diag, NULL, "%s is not finished in %s, or its source has changed since", id,
               json_text(plan, "work"));
    return diag_remedy(diag, "run `llboot build --until %s` first", id);
}

/* A filtered run is judged, and not stored: it must never stand for the whole suite. */
static enum exit_code run_component(const struct arguments *arguments, json_object *plan,
                                    const char *component, struct results *all, struct diag *diag)
{
    json_object *run = json_get(json_get(plan, "test_runs"), component);
    if (recipe_place(&arguments->flags, OPT_TEST_TIMEOUT))
        json_put_int(run, "timeout", recipe_number(&arguments->flags, OPT_TEST_TIMEOUT));
    if (recipe_place(&arguments->flags, OPT_TEST_TIME_LIMIT))
        json_put_int(run, "time_limit", recipe_number(&arguments->flags, OPT_TEST_TIME_LIMIT));
    struct lit lit = lit_for(plan, run);
    lit.say = say;
    lit.count = count;
    say(text_format("testing %s", component));

    const char *path = plan_test_results(plan, component),
               *filter = json_text(arguments->own, "filter");
    struct results results = results_for(plan);
    if (!json_flag(arguments->own, "rerun-failed")) {
        if (!suite_run(&lit, filter, &results, diag))
            return EXIT_JOB_FAILED;
    } else if (!path_exists(path)) {
        diag_error(diag, NULL,
                   "the tests of %s have not run yet, so there are no failures to rerun",
                   component);
        diag_remedy(diag, "run `llboot test %s` first", component);
        return EXIT_BAD_INPUT;
    } else if (!results_read_file(&results, path, diag) || !lit_build(&lit, diag)) {
        return EXIT_JOB_FAILED;
    } else {
        suite_rerun_failures(&lit, &results, LIT_PASS);
    }
    if (!filter && !results_write(path, &results, diag))
        return EXIT_JOB_FAILED;
    if (!filter)
        results_require_a_test(&results, 0, component);
    LIST_EACH (test, results.tests)
        *LIST_ADD(all->tests) = *test;
    strings_add_all(&all->gaps, results.gaps);
    return EXIT_OK;
}

/* It keeps the build's other suites. */
static bool update_results_file(json_object *plan, struct strings components, struct diag *diag)
{
    struct strings all = json_strings(plan, "tests");
    LIST_EACH (component, components)
        strings_add_once(&all, *component);
    struct results results = results_for(plan);
    results_gather(plan, all, &results, diag);
    return latest_store(json_text(plan, "work"), &results, false, diag);
}

enum exit_code command_test(const struct arguments *arguments, struct diag *diag)
{
    bool flags_agree = judging_format(arguments, diag) &&
                       load_format(arguments, STRINGS("filter", "rerun-failed"), diag);
    json_object *plan = flags_agree ? load_stored_plan(arguments, diag) : NULL;
    struct strings components = {0};
    struct policy policy;
    if (!plan || !choose_components(arguments, plan, &components, diag))
        return EXIT_BAD_INPUT;
    enum exit_code code = load_claim(json_text(plan, "work"), diag);
    if (code != EXIT_OK)
        return code;
    if (!crew_forget(plan, diag))
        return EXIT_JOB_FAILED;
    policy_describe(json_get(plan, "policy"), &arguments->flags);
    if (!components.count || !is_built(plan, components.items[0], diag) ||
        !policy_load(&policy, json_get(plan, "policy"), json_text(plan, "work"), diag))
        return EXIT_BAD_INPUT;
    if (recipe_place(&arguments->flags, OPT_JOBS))
        json_put_int(plan, "jobs", recipe_number(&arguments->flags, OPT_JOBS));

    struct results results = results_for(plan);
    supervise_catch_signals();
    busy_begin(json_text(plan, "work"));
    LIST_EACH (component, components)
        if (code == EXIT_OK && !supervise_stop_signal())
            code = run_component(arguments, plan, *component, &results, diag);
    busy_end(json_text(plan, "work"));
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
        return EXIT_JOB_FAILED;
    return judging_print(arguments, &verdict, &results, diag);
}
