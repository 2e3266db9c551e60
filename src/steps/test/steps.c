#include "steps/test/steps.h"

#include "base/digest.h"
#include "engine/tell.h"
#include "model/plan_file.h"
#include "os/path.h"
#include "os/resources.h"
#include "os/stored.h"
#include "os/supervise.h"
#include "recipe/secrets.h"
#include "results/history.h"
#include "results/latest.h"
#include "results/policy.h"
#include "results/read.h"
#include "results/verdict.h"
#include "results/write.h"
#include "steps/action.h"
#include "steps/test/build.h"
#include "steps/test/shared.h"
#include "steps/test/suite.h"

#include <unistd.h>

struct results results_for(const struct plan *plan)
{
    json_object *tree = stored_peek(path_join(plan->work, TREE_FILE), "tree"), *about = json_new();
    json_put_text(about, "commit", json_text(tree, "commit"));
    json_put_bool(about, "modified", json_text(tree, "commit") && json_flag(tree, "modified"));
    json_put_text(about, "host", resources_node_name());
    json_put(about, "recipe", choices_to_json(plan->recipe));
    return (struct results){.facts = {plan->llvm_version, known_facts_here()},
                            .about = manifest_without_secrets(about)};
}

/* Failed tests are no failure of this step. It says no only if the run is incomplete. */
static enum exit_code run_test(const struct plan *plan, const struct step *step, struct diag *diag)
{
    const char *path = plan_test_results(plan, step->component);
    struct lit lit = lit_for(plan, plan_test_run(plan, step->component));
    lit.say = tell;
    lit.count = tell_count;
    struct results results = results_for(plan);
    unlink(path);
    supervise_catch_signals();
    bool ran = plan->gathers_tests
                   ? shared_gather(&lit, &results, diag)
                   : lit_build(&lit, plan->tests, diag) && suite_run(&lit, NULL, &results, diag);
    if (!ran || !results_write(path, &results, diag))
        return EXIT_FAILED;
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

void results_gather(const struct plan *plan, struct strings components, struct results *results,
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

struct strings expected_suites(const struct plan *plan, struct strings components)
{
    struct strings suites = {0};
    LIST_EACH (component, components)
        strings_add_all(&suites, plan_test_run(plan, *component)->suites);
    return suites;
}

static enum exit_code run_verdict(const struct plan *plan, const struct step *step,
                                  struct diag *diag)
{
    (void)step;
    const char *work = plan->work, *path = path_join(work, RESULTS_FILE);
    struct strings components = plan->tests;
    struct results results = results_for(plan);
    const char *verdict_path = path_join(work, VERDICT_FILE);
    unlink(verdict_path);
    if (!components.count) {
        tell("no tests were asked for, so none ran");
        results_add_gap(&results, "the build ran no tests");
        return latest_store(work, &results, false, diag) &&
                       stored_write(verdict_path, stored_new("verdict"), diag)
                   ? EXIT_OK
                   : EXIT_FAILED;
    }
    struct policy policy;
    if (!policy_load(&policy, &plan->criteria, work, diag))
        return EXIT_BAD_INPUT;
    results_gather(plan, components, &results, diag);
    policy.facts = results.facts;
    policy.expected_suites = expected_suites(plan, components);

    struct verdict verdict = judge(&results, &policy);
    tell(verdict_text(&verdict, false));
    json_object *stored = stored_new("verdict");
    json_put(stored, "summary", verdict_summary_with_names(&verdict));
    json_put(stored, "failures", verdict_failures(&verdict));
    if (!latest_store(work, &results, verdict.word == VERDICT_PASS, diag) ||
        !history_add(work, (struct run){.command = "build", .verdict = verdict_word(verdict.word)},
                     &results, diag) ||
        !stored_write(verdict_path, stored, diag))
        return EXIT_FAILED;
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

bool verdict_check_criteria(struct plan *plan, const char *place, struct diag *diag)
{
    const char *baseline = plan->criteria.baseline, *real = baseline ? path_real(baseline) : NULL,
               *tests = path_real(path_join(plan->work, "tests"));
    if (real && tests && path_below(real, tests)) {
        diag_error(diag, place, "the tests would overwrite their own baseline, %s", baseline);
        return diag_remedy(diag, "copy it elsewhere, or name %s/" RESULTS_FILE, plan->work);
    }
    /* The step's own output is no input of it. */
    struct step *step = plan_step_of(plan, STEP_VERDICT, NULL);
    if (latest_is_at(plan->work, baseline))
        step->watch = strings_from(step->watch.items + 1);
    return policy_load(&(struct policy){0}, &plan->criteria, plan->work, diag);
}

/* The manifest holds the verdict. */
static bool conclude_verdict(const struct plan *plan, const struct step *step,
                             struct aftermath *aftermath, struct diag *diag)
{
    (void)step;
    const char *path = path_join(plan->work, VERDICT_FILE);
    aftermath->result = digest_file(path);
    return aftermath->result || diag_errno(diag, "read", path);
}

const struct action test_action = {run_test};
const struct action verdict_action = {run_verdict, .conclude = conclude_verdict};
