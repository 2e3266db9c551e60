/* One component's tests, run by several Slurm jobs at once.
 *
 * One job builds them. The others start lit without Ninja, since only one may run in a folder at a
 * time, and write nothing of llboot's but their own slices. A last one gathers those. */
#ifndef LLBOOT_STEPS_TEST_SHARED_H
#define LLBOOT_STEPS_TEST_SHARED_H

#include "steps/test/invoke.h"

/* Builds the tests, and stores their number and lit's command. */
bool shared_prepare(struct lit *lit, struct diag *diag);
/* So that no job runs them. */
bool shared_forget(const struct lit *lit, struct diag *diag);

/* The jobs take the slices in turn, from one component to the next. */
struct share {
    size_t job, jobs; /* from 0 */
    size_t taken;     /* by all of them so far */
};

/* Runs this job's slices that are not kept yet. False if one of them is incomplete. */
bool shared_run(struct lit *lit, struct share *share, struct diag *diag);

/* Runs nothing: a slice that is missing leaves a gap. */
bool shared_gather(struct lit *lit, struct results *results, struct diag *diag);

#endif
