#include "steps/test/shared.h"

#include "base/units.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "os/supervise.h"
#include "steps/test/build.h"
#include "steps/test/slice.h"
#include "steps/test/steps.h"
#include "steps/test/suite.h"

static const char *stored_path(const struct lit *lit)
{
    return path_join(lit->folder, "spread.json");
}

bool shared_forget(const struct lit *lit, struct diag *diag)
{
    return tree_remove(stored_path(lit), diag);
}

bool shared_prepare(struct lit *lit, struct diag *diag)
{
    if (!shared_forget(lit, diag) || !lit_build(lit, (struct strings){0}, diag))
        return false;
    struct command command = lit->command;
    if (!command.argv.count) {
        diag_error(diag, NULL, "%s is not one plain command, so jobs cannot share it",
                   lit->run->target);
        return diag_remedy(diag, "leave it out of tests, and run `llboot test %s` afterwards",
                           lit->run->component);
    }
    if (!lit_count(lit, diag))
        return false;
    json_object *stored = stored_new("spread");
    json_put_int(stored, "total", (long long)lit->total);
    json_put_text(stored, "folder", command.folder);
    json_put_strings(stored, "argv", command.argv);
    return stored_write(stored_path(lit), stored, diag);
}

/* gtest makes more shards on a node with more cores. A job that is alone may count for itself. */
static bool agree_on_total(struct lit *lit, json_object *stored, bool alone, struct diag *diag)
{
    size_t total = (size_t)json_int(stored, "total");
    if (!lit_count(lit, diag))
        return false;
    if (lit->total == total)
        return true;
    if (!alone) {
        diag_error(diag, NULL,
                   "%s has %zu tests on this node, and had %zu on the one that built them",
                   lit->run->component, lit->total, total);
        return diag_remedy(diag, "keep the jobs on nodes of one kind, as with "
                                 "--slurm-args=--constraint=NAME, or use --slurm-test-jobs 1");
    }
    json_put_int(stored, "total", (long long)lit->total);
    return stored_write(stored_path(lit), stored, diag);
}

/* Failures run again on the node where they failed, which may be the only one with a GPU. */
static bool run_and_keep(struct lit lit, const struct slices *slices, size_t number,
                         struct diag *diag)
{
    lit.say(text_format("%s: slice %zu of %zu", lit.run->component, number, slices->count));
    struct results slice = slice_run(&lit, slices, number);
    suite_rerun_failures(&lit, &slice, LIT_FLAKYPASS);
    slice.facts = results_for(lit.plan).facts;
    slice_keep(slices, number, &slice);
    if (slice.gaps.count && !supervise_stop_signal())
        return diag_error(diag, NULL, "%s", strings_join(slice.gaps, "; "));
    return true;
}

bool shared_run(struct lit *lit, struct share *share, struct diag *diag)
{
    json_object *stored = stored_peek(stored_path(lit), "spread");
    if (!stored)
        return true;
    size_t first = share->taken;
    lit->command =
        (struct command){json_strings(stored, "argv"), .folder = json_text(stored, "folder")};
    lit->log_prefix = text_format("job-%zu-", share->job);
    lit->total = (size_t)json_int(stored, "total");
    struct slices slices = slices_of(lit);
    share->taken += slices.count;
    if (!agree_on_total(lit, stored, share->jobs == 1, diag))
        return false;

    slices = slices_of(lit);
    lit_start_clock(lit);
    bool whole = true;
    for (size_t number = 1; number <= slices.count && !supervise_stop_signal(); number++) {
        struct results kept;
        bool mine = (first + number - 1) % share->jobs == share->job;
        if (mine && !slice_load(&slices, number, &kept))
            whole &= run_and_keep(*lit, &slices, number, diag);
    }
    return whole;
}

bool shared_gather(struct lit *lit, struct results *results, struct diag *diag)
{
    const char *component = lit->run->component;
    lit->total = (size_t)json_int(stored_peek(stored_path(lit), "spread"), "total");
    if (!lit->total)
        results_add_gap(results, "%s has no tests; see %s/build.log", component, lit->folder);
    struct slices slices = slices_of(lit);
    for (size_t number = 1; number <= slices.count; number++) {
        struct results slice;
        if (slice_load(&slices, number, &slice)) {
            slice_add_to(results, &slice);
            results->facts = slice.facts.words.count ? slice.facts : results->facts;
        } else {
            results_add_gap(results, "slice %zu of %s, with %zu tests, is lost", number, component,
                            slice_tests(&slices, number));
        }
    }
    /* Otherwise a later `llboot test` would take them for its own. */
    return results->gaps.count || tree_remove(slices.folder, diag);
}
