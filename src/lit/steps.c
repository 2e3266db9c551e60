#include "lit/steps.h"

#include "lit/spread.h"
#include "lit/suite.h"
#include "os/path.h"
#include "os/store.h"
#include "plan/plan.h"
#include "report/verdict.h"
#include "results/latest.h"
#include "results/policy.h"
#include "results/read.h"
#include "results/write.h"
#include "run/progress.h"
#include "run/supervise.h"

#include <unistd.h>

struct results results_for(json_object *plan)
{
    return (struct results){.facts = {json_text(plan, "llvm_version"), known_facts_here()}};
}

enum exit_code step_test(json_object *plan, json_object *with, struct diag *diag)
{
    const char *path = plan_test_results(plan, json_text(with, "component"));
    struct lit lit = lit_for(plan, with);
    lit.say = progress_show;
    lit.count = progress_count;
    struct results results = results_for(plan);
    unlink(path);
    supervise_catch_signals();
    bool ran = json_flag(plan, "gather_tests") ? spread_gather(&lit, &results, diag)
                                               : suite_run(&lit, NULL, &results, diag);
    if (!ran || !results_write(path, &results, diag))
        return EXIT_JOB_FAILED;
    return results.gaps.count ? EXIT_CHECK_FAILED : EXIT_OK;
}

void results_require_a_test(struct results *results, size_t first, const char *component)
{
    for (size_t i = first; i < results->tests.count; i++)
        if (lit_ran(results->tests.items[i].code))
            return;
    if (results->tests.count > first || !results->gaps.count)
        results_add_gap(results, "no test of %s ran; take it out of tests if none can run here",
                        component);
}

void results_gather(json_object *plan, struct strings components, struct results *results,
                    struct diag *diag)
{
    struct strings gpus = {0};
    LIST_EACH (component, components) {
        const char *path = plan_test_results(plan, *component);
        size_t first = results->tests.count;
        if (!path_exists(path) || !results_read_file(results, path, diag))
            results_add_gap(results, "the tests of %s have no results", *component);
        results_require_a_test(results, first, *component);
        LIST_EACH (word, results->facts.words)
            if (text_ends(*word, "gpu"))
                strings_add(&gpus, *word);
    }
    /* `when: no-gpu` must not excuse what failed on the one node that had a GPU. */
    LIST_EACH (word, gpus)
        strings_add_once(&results->facts.words, *word);
}

struct strings expected_suites(json_object *plan, struct strings components)
{
    struct strings suites = {0};
    LIST_EACH (component, components)
        strings_add_all(&suites,
                        json_strings(json_get(json_get(plan, "test_runs"), *component), "suites"));
    return suites;
}

enum exit_code step_verdict(json_object *plan, json_object *with, struct diag *diag)
{
    const char *work = json_text(plan, "work"), *path = path_join(work, RESULTS_FILE);
    struct strings components = json_strings(with, "tests");
    struct results results = results_for(plan);
    const char *verdict_path = path_join(work, VERDICT_FILE);
    unlink(verdict_path);
    if (!components.count) {
        progress_show("no tests were asked for, so none ran");
        results_add_gap(&results, "the build ran no tests");
        return latest_store(work, &results, false, diag) ? EXIT_OK : EXIT_JOB_FAILED;
    }
    struct policy policy;
    if (!policy_load(&policy, json_get(with, "policy"), work, diag))
        return EXIT_BAD_INPUT;
    results_gather(plan, components, &results, diag);
    policy.facts = results.facts;
    policy.expected_suites = expected_suites(plan, components);

    struct verdict verdict = judge(&results, &policy);
    progress_show(verdict_text(&verdict, false));
    json_object *stored = store_new("verdict");
    json_put(stored, "summary", verdict_summary_with_names(&verdict));
    json_put(stored, "failures", verdict_failures(&verdict));
    if (!latest_store(work, &results, verdict.word == VERDICT_PASS, diag) ||
        !store_write(verdict_path, stored, diag))
        return EXIT_JOB_FAILED;
    if (verdict.word == VERDICT_PASS)
        return EXIT_OK;
    diag_note(diag, NULL,
              "each failure's output, and the command that repeats it: llboot judge --details %s",
              path);
    if (verdict.word == VERDICT_FAIL)
        diag_remedy(diag, "to accept failures, list them with --known or raise --max-failed, and "
                          "build again: no test is rerun");
    return EXIT_CHECK_FAILED;
}
