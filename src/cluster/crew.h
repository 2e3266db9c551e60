/* The workers on the other nodes of a Slurm allocation, for as long as a plan runs. */
#ifndef LLBOOT_CLUSTER_CREW_H
#define LLBOOT_CLUSTER_CREW_H

#include "run/runner.h"

/* Equips a claimed work directory, and runs the plan; with workers, if there are such nodes. */
enum exit_code crew_run_plan(json_object *plan, const struct run_request *request,
                             struct diag *diag);

/* Their ports may be anyone's once they have ended, so no later compile must go there. */
bool crew_forget(json_object *plan, struct diag *diag);

#endif
