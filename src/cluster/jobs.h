/* A plan's steps, divided among Slurm jobs. */
#ifndef LLBOOT_CLUSTER_JOBS_H
#define LLBOOT_CLUSTER_JOBS_H

#include "plan/config.h"

bool jobs_add_to_plan(struct plan *plan, const struct config *config, struct diag *diag);

/* Those that have work left, in a work directory that exists. */
struct slurm_jobs jobs_unfinished(const struct plan *plan);

#endif
