#include "steps/test/suite.h"

#include "base/digest.h"
#include "base/map.h"
#include "base/units.h"
#include "engine/journal.h"
#include "os/file.h"
#include "os/path.h"
#include "os/supervise.h"
#include "steps/source/sync.h"

#include <sys/param.h>

enum { RERUN_TESTS = 100, MOST_REPEATED_FAILURES = 200 };

static bool out_of_time(const struct lit *lit)
{
    return lit->deadline && clock_seconds() >= lit->deadline;
}

const char *suite_key(const struct lit *lit)
{
    struct journal journal;
    journal_read(&journal, lit->plan->work, &(struct diag){0});
    const struct step *build =
        plan_step_of(lit->plan, STEP_BUILD, plan_last_stage(lit->plan)->name);
    const char *built = journal_history(&journal, build->id).last.result;
    struct strings inputs = STRINGS(text_format("%lld", lit->run->timeout), built ? built : "",
                                    sync_digest(lit->plan->work), lit->run->cuda_path);
    strings_add_all(&inputs, lit_variables(lit));
    return digest_short(strings_join(inputs, "\n"));
}

bool suite_run(struct lit *lit, const char *filter, struct results *results, struct diag *diag)
{
    struct lit_request request = {
        "run", STRINGS(filter ? text_format("--filter=%s", filter) : NULL), .is_whole = !filter};
    request.kept = filter ? NULL : text_format("%s/kept-%s.jsonl", lit->folder, suite_key(lit));
    lit_start_clock(lit);
    lit_run(lit, request, results);
    if (lit->unstarted && !supervise_stop_signal())
        return lit_failed_to_start(lit, lit->unstarted, diag);
    suite_rerun_failures(lit, results, LIT_FLAKYPASS);
    if (supervise_stop_signal())
        return diag_error(diag, NULL, "stopped; the finished tests of %s are kept",
                          lit->run->component);
    return filter || results->gaps.count ||
           tree_remove_all(path_glob(lit->folder, "kept-*.jsonl"), diag);
}

/* Returns how many did not pass. */
static size_t rerun(struct lit *lit, struct test **failures, size_t count,
                    enum lit_code code_if_passed)
{
    struct strings filters = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(&filters, lit_filter_for(failures[i]->name));
    struct results again = {0};
    lit_run(lit,
            (struct lit_request){"rerun",
                                 STRINGS(text_format("--filter=%s", strings_join(filters, "|"))),
                                 .alone = true},
            &again);
    struct map by_name = {0};
    LIST_EACH (test, again.tests)
        map_put(&by_name, test->name, test);

    /* Only a pass clears a failure: not a test that is missing, or now unsupported. */
    size_t passed = 0;
    for (size_t i = 0; i < count; i++) {
        const struct test *second = map_get(by_name, failures[i]->name);
        if (second && lit_failed(second->code)) {
            failures[i]->code = second->code;
            failures[i]->output = second->output;
        } else if (second && lit_ran(second->code)) {
            failures[i]->code = code_if_passed;
            passed++;
        }
    }
    return count - passed;
}

void suite_rerun_failures(struct lit *lit, struct results *results, enum lit_code code_if_passed)
{
    LIST_OF(struct test *) failures = {0};
    LIST_EACH (test, results->tests) {
        if (lit_failed(test->code)) {
            test->repeat = lit_repeat_command(lit, test->name);
            *LIST_ADD(failures) = test;
        }
    }
    if (!failures.count || out_of_time(lit) || supervise_stop_signal())
        return;
    lit->say(text_format("running %zu failed test%s of %s again, alone", failures.count,
                         plural(failures.count), lit->run->component));
    lit->done = 0;
    lit->total = failures.count;
    size_t repeated = 0;
    for (size_t i = 0; i < failures.count && !out_of_time(lit) && !supervise_stop_signal();
         i += RERUN_TESTS) {
        /* A broken toolchain fails thousands, which would take hours on one core. */
        if (code_if_passed == LIT_FLAKYPASS && repeated >= MOST_REPEATED_FAILURES) {
            lit->say(text_format("%zu failed twice, so the other %zu count as they are; "
                                 "`llboot test --rerun-failed` runs them all",
                                 repeated, failures.count - i));
            return;
        }
        repeated +=
            rerun(lit, failures.items + i, MIN(RERUN_TESTS, failures.count - i), code_if_passed);
    }
}
