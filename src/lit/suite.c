#include "lit/suite.h"

#include "base/digest.h"
#include "base/map.h"
#include "base/units.h"
#include "os/file.h"
#include "os/path.h"
#include "os/resources.h"
#include "results/read.h"
#include "results/write.h"
#include "run/journal.h"
#include "run/supervise.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SLICE_TESTS = 2500, RERUN_TESTS = 100 };

/* Slices fit together only for one build, and one count of cores: gtest's shards follow that. */
static const char *slices_folder(const struct lit *lit, const char *filter, size_t slices)
{
    struct journal journal;
    struct diag ignored = {0};
    journal_read(&journal, json_text(lit->plan, "work"), &ignored);
    const char *key = text_format(
        "%zu %zu %zu %ld %lld %s",
        journal_history(&journal, json_text(lit->run, "built_by")).position, lit->total, slices,
        resources_probe("").cores, json_int(lit->run, "timeout"), filter ? filter : "");
    return text_format("%s/slices-%s", lit->folder, digest_short(key));
}

static size_t slice_size(void)
{
    const char *chosen = getenv("LLBOOT_SLICE_TESTS");
    long size;
    return chosen && text_to_count(chosen, &size) && size ? (size_t)size : SLICE_TESTS;
}

static bool out_of_time(const struct lit *lit)
{
    return lit->deadline && clock_seconds() >= lit->deadline;
}

static void run_slice(struct lit *lit, const char *filter, size_t number, size_t slices,
                      const char *kept, struct results *results)
{
    struct diag ignored = {0}; /* a slice that cannot be kept or read runs again */
    size_t expected = (lit->total + slices - number) / slices, done = lit->done + expected;
    struct results slice = {0};
    if (!path_exists(kept) || !results_read_file(&slice, kept, &ignored) || slice.gaps.count) {
        slice = (struct results){0};
        /* In any other order than by name, lit's shards overlap and miss tests. */
        struct strings options = filter ? STRINGS(text_format("--filter=%s", filter))
                                        : STRINGS(text_format("--num-shards=%zu", slices),
                                                  text_format("--run-shard=%zu", number));
        size_t selected = lit_run(lit, text_format("slice-%zu", number), options, &slice);
        if (!filter && !slice.gaps.count && selected != expected)
            results_add_gap(&slice, "slice %zu of %s has %zu tests, and should have %zu", number,
                            json_text(lit->run, "component"), selected, expected);
        if (!slice.gaps.count && !supervise_stop_signal())
            results_write(kept, &slice, &ignored);
    }
    lit->done = done;
    LIST_EACH (test, slice.tests)
        *LIST_ADD(results->tests) = *test;
    strings_add_all(&results->gaps, slice.gaps);
}

bool suite_run(struct lit *lit, const char *filter, struct results *results, struct diag *diag)
{
    if (!lit_build(lit, diag))
        return false;
    const char *component = json_text(lit->run, "component");
    long long limit = json_int(lit->run, "time_limit");
    lit->deadline = limit ? clock_seconds() + (double)limit : 0;
    if (!lit->total)
        results_add_gap(results, "%s has no tests; see %s/build.log", component, lit->folder);

    size_t slices = filter ? MIN(1, lit->total) : (lit->total + slice_size() - 1) / slice_size();
    const char *folder = slices_folder(lit, filter, slices);
    for (size_t number = 1; number <= slices && !supervise_stop_signal(); number++) {
        const char *kept = text_format("%s/%zu.json", folder, number);
        if (out_of_time(lit) && !path_exists(kept))
            lit_note_time_limit(lit, results);
        else
            run_slice(lit, filter, number, slices, kept, results);
    }
    suite_rerun_failures(lit, results, LIT_FLAKYPASS);
    if (supervise_stop_signal())
        return diag_error(diag, NULL, "stopped; the finished slices of %s are kept", component);
    return results->gaps.count || tree_remove(folder, diag);
}

static void rerun(struct lit *lit, struct test **failures, size_t count,
                  enum lit_code code_if_passed)
{
    struct strings filters = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(&filters, lit_filter_for(failures[i]->name));
    struct results again = {0};
    lit_run(lit, "rerun",
            STRINGS("--workers=1", text_format("--filter=%s", strings_join(filters, "|"))), &again);
    struct map by_name = {0};
    LIST_EACH (test, again.tests)
        map_put(&by_name, test->name, test);

    /* Only a pass clears a failure: not a test that is missing, or now unsupported. */
    for (size_t i = 0; i < count; i++) {
        const struct test *second = map_get(by_name, failures[i]->name);
        if (second && lit_failed(second->code)) {
            failures[i]->code = second->code;
            failures[i]->output = second->output;
        } else if (second && lit_ran(second->code)) {
            failures[i]->code = code_if_passed;
        }
    }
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
                         plural(failures.count), json_text(lit->run, "component")));
    lit->done = 0;
    lit->total = failures.count;
    for (size_t i = 0; i < failures.count && !out_of_time(lit) && !supervise_stop_signal();
         i += RERUN_TESTS)
        rerun(lit, failures.items + i, MIN(RERUN_TESTS, failures.count - i), code_if_passed);
}
