/* Slurm's own commands. */
#ifndef LLBOOT_CLUSTER_SLURM_H
#define LLBOOT_CLUSTER_SLURM_H

#include "base/diag.h"
#include "base/json.h"
#include "model/plan.h"

/* Jobs are found by their names, so those from `submit --script` count too. */
const char *slurm_job_name(const char *work, const char *name);

/* The build's jobs that wait or run: [{"id", "name", "state", "where"}]. */
json_object *slurm_queued(const char *work);
/* False, with an error, while it has any. */
bool slurm_is_idle(const char *work, struct diag *diag);

/* Queues all of `jobs`, or none, and gives each one's id by its name. */
bool slurm_queue(struct slurm_jobs jobs, struct pairs *ids, struct diag *diag);
/* The same, as lines of a shell script. */
const char *slurm_script(struct slurm_jobs jobs);

/* Puts the job that this process is in back into the queue. */
bool slurm_requeue(struct diag *diag);

#endif
