#include "results/latest.h"

#include "os/file.h"
#include "os/path.h"
#include "results/read.h"
#include "results/write.h"

#define RETIRED "these results are from an earlier build"

/* False if there are none. */
static bool load(const char *work, struct results *results)
{
    const char *path = path_join(work, RESULTS_FILE);
    return path_exists(path) && results_read_file(results, path, &(struct diag){0});
}

static bool keep_as_baseline(const char *work, const struct results *results, struct diag *diag)
{
    const char *path = path_join(work, BASELINE_FILE);
    return results->gaps.count || path_exists(path) || results_write(path, results, diag);
}

bool latest_store(const char *work, const struct results *results, bool passed, struct diag *diag)
{
    struct results old = {0};
    return (passed || !load(work, &old) || keep_as_baseline(work, &old, diag)) &&
           results_write(path_join(work, RESULTS_FILE), results, diag) &&
           (!passed || tree_remove(path_join(work, BASELINE_FILE), diag));
}

bool latest_retire(const char *work, const char *step, struct diag *diag)
{
    struct results results = {0};
    if (!tree_remove(path_join(work, VERDICT_FILE), diag))
        return false;
    if (!load(work, &results) ||
        (results.gaps.count && text_starts(results.gaps.items[0], RETIRED)))
        return true;
    if (!keep_as_baseline(work, &results, diag))
        return false;
    struct strings gaps =
        STRINGS(text_format(RETIRED ": %s has started since, and no verdict has followed", step));
    strings_add_all(&gaps, results.gaps);
    results.gaps = gaps;
    return results_write(path_join(work, RESULTS_FILE), &results, diag);
}

bool latest_is_at(const char *work, const char *path)
{
    const char *real = path ? path_real(path) : NULL;
    return real && text_equal(real, path_real(path_join(work, RESULTS_FILE)));
}

const char *latest_baseline(const char *work)
{
    const char *kept = path_join(work, BASELINE_FILE);
    return path_exists(kept) ? kept : path_join(work, RESULTS_FILE);
}
