/* The workers on the other nodes of a Slurm allocation, for as long as a plan runs. */
#ifndef LLBOOT_CLUSTER_ALLOCATION_H
#define LLBOOT_CLUSTER_ALLOCATION_H

#include "engine/runner.h"

/* Equips a claimed work directory, and runs the plan; with workers, if there are such nodes. */
enum exit_code allocation_run_plan(struct plan *plan, struct run_request request,
                                   struct listener listener, struct diag *diag);

/* Their ports may be anyone's once they have ended, so no later compile must go there. */
bool allocation_forget_workers(struct plan *plan, struct diag *diag);

#endif
