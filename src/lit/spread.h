/* One component's tests, run by several jobs at once.
 *
 * One job builds them. The others start lit without Ninja, of which a folder bears only one at a
 * time, and write nothing of llboot's but their own slices. A last one gathers those. */
#ifndef LLBOOT_LIT_SPREAD_H
#define LLBOOT_LIT_SPREAD_H

#include "lit/invoke.h"

/* Builds the tests, and stores their number and lit's command. */
bool spread_prepare(struct lit *lit, struct diag *diag);
/* So that no job runs them. */
bool spread_forget(const struct lit *lit, struct diag *diag);

/* Slices are dealt to the jobs in turn, from one component to the next. */
struct hand {
    size_t job, jobs; /* from 0 */
    size_t dealt;
};

/* Runs this job's slices that are not kept yet. False if one of them is incomplete. */
bool spread_run(struct lit *lit, struct hand *hand, struct diag *diag);

/* Runs nothing: a slice that is missing leaves a gap. */
bool spread_gather(struct lit *lit, struct results *results, struct diag *diag);

#endif
