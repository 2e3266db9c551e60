#include "steps/test/suite.h"

#include "base/map.h"
#include "base/units.h"
#include "os/file.h"
#include "os/supervise.h"
#include "steps/test/slice.h"

#include <sys/param.h>

enum { RERUN_TESTS = 100, MOST_REPEATED_FAILURES = 200 };

static bool out_of_time(const struct lit *lit)
{
    return lit->deadline && clock_seconds() >= lit->deadline;
}

static void add_slice(struct lit *lit, const struct slices *slices, size_t number,
                      struct results *results)
{
    size_t done = lit->done + slice_tests(slices, number);
    struct results slice;
    if (!slice_load(slices, number, &slice)) {
        if (out_of_time(lit)) {
            lit_note_time_limit(lit, results);
            return;
        }
        slice = slice_run(lit, slices, number);
        slice_keep(slices, number, &slice);
    }
    lit->done = done;
    slice_add_to(results, &slice);
}

bool suite_run(struct lit *lit, const char *filter, struct results *results, struct diag *diag)
{
    if (!lit_build(lit, diag))
        return false;
    const char *component = lit->run->component;
    lit_start_clock(lit);
    if (!lit->total)
        results_add_gap(results, "%s has no tests; see %s/build.log", component, lit->folder);

    struct slices slices = slices_of(lit, filter);
    for (size_t number = 1; number <= slices.count && !supervise_stop_signal(); number++)
        add_slice(lit, &slices, number, results);
    suite_rerun_failures(lit, results, LIT_FLAKYPASS);
    if (supervise_stop_signal())
        return diag_error(diag, NULL, "stopped; the finished slices of %s are kept", component);
    return results->gaps.count || tree_remove(slices.folder, diag);
}

/* Returns how many did not pass. */
static size_t rerun(struct lit *lit, struct test **failures, size_t count,
                    enum lit_code code_if_passed)
{
    struct strings filters = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(&filters, lit_filter_for(failures[i]->name));
    struct results again = {0};
    lit_run(lit, "rerun", STRINGS(text_format("--filter=%s", strings_join(filters, "|"))), 0,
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
