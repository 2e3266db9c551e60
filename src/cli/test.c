/* `llboot test`: lit suites on a work directory that is built. */
#include "cli/commands.h"

#include "cli/judging.h"
#include "cli/load.h"
#include "cli/running.h"
#include "cluster/allocation.h"
#include "engine/busy.h"
#include "host/git.h"
#include "os/path.h"
#include "os/supervise.h"
#include "plan/plan.h"
#include "results/history.h"
#include "results/latest.h"
#include "results/policy.h"
#include "results/read.h"
#include "results/verdict.h"
#include "results/write.h"
#include "steps/executor.h"
#include "steps/test/build.h"
#include "steps/test/steps.h"
#include "steps/test/suite.h"

#include <string.h>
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

/* The part of a test's name after its suite, from its name or its path. NULL if it is neither. */
static const char *test_in(const struct plan *plan, const struct test_run *run, const char *typed)
{
    if (strstr(typed, " :: ")) {
        const char *suite = text_lower(text_slice(typed, test_suite_length(typed)));
        bool is_its = text_starts(suite, run->component) ||
                      (run->suites.count && suite_matches(suite, run->suites.items[0]));
        return is_its ? typed + test_suite_length(typed) + strlen(" :: ") : NULL;
    }
    const char *real = path_real(typed), *roots[] = {plan->sources.folder, plan->source},
               *path = typed;
    for (size_t i = 0; real && i < COUNT_OF(roots); i++)
        if (roots[i] && path_real(roots[i]) && path_below(real, path_real(roots[i])))
            path = path_below(real, path_real(roots[i]));
    struct strings folders = STRINGS(text_format("llvm/test/%s/", run->component),
                                     text_format("%s/test/", run->component),
                                     text_format("%s/runtime/test/", run->component));
    LIST_EACH (folder, folders)
        if (text_starts(path, *folder) &&
            path_exists(
                path_join(plan->sources.folder ? plan->sources.folder : plan->source, path)))
            return path + strlen(*folder);
    return NULL;
}

/* `filters` gets one for each single test, or folder of them, that is named. */
static bool choose_components(const struct arguments *arguments, const struct plan *plan,
                              struct strings *chosen, struct strings *filters, struct diag *diag)
{
    struct strings built = {0}, typed = {0};
    LIST_EACH (run, plan->test_runs)
        strings_add(&built, run->component);
    strings_add_all(&typed, arguments->operands);
    strings_add_all(&typed, recipe_list(&arguments->flags, OPT_TESTS));
    if (!typed.count)
        *chosen = plan->tests.count ? plan->tests : built;
    bool any_whole =
        json_text(arguments->own, "filter") || json_flag(arguments->own, "rerun-failed");
    LIST_EACH (name, typed) {
        const char *test = NULL;
        bool found = false;
        for (size_t i = plan->test_runs.count; !test && i--;) { /* LLVM's own folder comes last */
            const struct test_run *run = &plan->test_runs.items[i];
            test = test_in(plan, run, *name);
            found |= test || names_component(*name, run);
            if (test)
                strings_add(filters, lit_filter_below(test));
        }
        LIST_EACH (run, plan->test_runs)
            if (test ? text_equal(test_in(plan, run, *name), test) : names_component(*name, run))
                strings_add_once(chosen, run->component);
        any_whole |= found && !test;
        if (!found) {
            diag_error(diag, NULL, "this work directory has built nothing named '%s'", *name);
            diag_suggest(diag, *name, built);
        }
    }
    if (filters->count && any_whole) {
        diag_error(diag, NULL,
                   "single tests do not go with whole components, --filter or --rerun-failed");
        diag_remedy(diag, "run them apart");
    }
    return !diag->failed;
}

/* After an edit, the compiler of the stage before builds the last stage again. The earlier stages
 * are then out of date, so nothing is installed until `build` has run. */
static enum exit_code catch_up(struct plan *plan, struct diag *diag)
{
    const struct step *build = plan_step_of(plan, STEP_BUILD, plan_last_stage(plan)->name);
    struct journal journal;
    const char **reasons = plan_standing(plan, &journal, diag);
    if (!reasons)
        return EXIT_BAD_INPUT;
    if (!reasons[build - plan->steps.items])
        return EXIT_OK;
    bool can = !plan->from_format_1 && journal_history(&journal, build->id).runs;
    LIST_EACH (step, plan->steps)
        if ((step->kind == STEP_BUILD || step->kind == STEP_PROFILE) && step < build)
            can = can && journal_history(&journal, step->id).last.state == DONE;

    if (!can) {
        diag_error(diag, NULL, "%s is not finished in %s", build->id, plan->work);
        diag_remedy(diag, "run `llboot build --until %s` first", build->id);
        return EXIT_BAD_INPUT;
    }
    plan->sources.head = plan->sources.head ? git_commit(plan->sources.folder, "HEAD") : NULL;
    return run_in_workdir(plan, (struct run_request){.until = build, .last_stage_alone = true},
                          true, diag);
}

/* A build must not take these results for those of the source that it last tested. */
static bool disown_results(const struct plan *plan, const char *component, struct diag *diag)
{
    const struct step *step = plan_step(plan, text_format("test.%s", component));
    struct journal journal;
    return !step || plan->from_format_1 ||
           (journal_read(&journal, plan->work, diag) &&
            (!step_reason_to_run(plan, step, &journal, step_outdated) ||
             (journal_add(&journal, step_start_entry(plan, step, &journal), diag) &&
              journal_add(&journal, (struct journal_entry){step->id, STOPPED}, diag))));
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
    if (!filter && !disown_results(plan, component, diag))
        return EXIT_FAILED;
    if (!json_flag(arguments->own, "rerun-failed")) {
        if (!lit_build(&lit, (struct strings){0}, diag) || !suite_run(&lit, filter, &results, diag))
            return EXIT_FAILED;
    } else if (!path_exists(path)) {
        diag_error(diag, NULL,
                   "the tests of %s have not run yet, so there are no failures to rerun",
                   component);
        diag_remedy(diag, "run `llboot test %s` first", component);
        return EXIT_BAD_INPUT;
    } else if (!results_read_file(&results, path, diag) ||
               !lit_build(&lit, (struct strings){0}, diag)) {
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
    struct strings components = {0}, filters = {0};
    struct policy policy;
    if (!plan || !choose_components(arguments, plan, &components, &filters, diag))
        return EXIT_BAD_INPUT;
    if (filters.count)
        json_put_text(arguments->own, "filter", strings_join(filters, "|"));
    enum exit_code code = load_claim(plan->work, diag);
    if (code != EXIT_OK)
        return code;
    if (!allocation_forget_workers(plan, diag))
        return EXIT_FAILED;
    if ((code = catch_up(plan, diag)) != EXIT_OK)
        return code;
    criteria_from_recipe(&plan->criteria, &arguments->flags);
    if (!components.count || !load_baseline(&plan->criteria, plan->work, diag) ||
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
    struct run run = {.command = "test",
                      .verdict = verdict_word(verdict.word),
                      .partial = results.parts.count || json_flag(arguments->own, "rerun-failed")};
    if (!history_add(plan->work, run, &results, diag))
        return EXIT_FAILED;
    return judging_print(arguments, &verdict, &results, diag);
}
