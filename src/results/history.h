/* A work directory's past runs: for each a small summary and, while there is room, its results. */
#ifndef LLBOOT_RESULTS_HISTORY_H
#define LLBOOT_RESULTS_HISTORY_H

#include "base/fields.h"
#include "results/results.h"

struct run {
    long long number, time;
    const char *command;       /* build, test or try */
    const char *commit, *host; /* the commit may be NULL */
    bool modified;             /* the source was more than that commit */
    bool partial;
    const char *verdict;
    long long ran;
    struct strings suites; /* those that ran whole */
    struct strings failed, flaky, new_failures;
};

struct runs {
    struct run *items;
    size_t count, capacity;
};

extern const struct field run_fields[];

/* `run` has the command, the verdict, whether it is partial, and for `try` the new failures. The
 * rest is taken from the results, and new failures are those that the run before did not have. */
bool history_add(const char *work, struct run run, const struct results *results,
                 struct diag *diag);
/* From the oldest to the newest. */
struct runs history_read(const char *work);
/* The file of the latest whole run of exactly that commit, by its hash or the start of it; or NULL.
 */
const char *history_results_of(const char *work, const char *commit);

#endif
