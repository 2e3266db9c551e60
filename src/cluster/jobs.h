/* A plan as Slurm jobs. Each has:
 *   name
 *   after    earlier jobs by name, each with "afterok" or "afterany"
 *   sbatch   its arguments, but for the dependencies
 * and one of
 *   until    the step that it runs the plan up to
 *   prepare  the components whose tests it builds
 *   test     the components whose slices it runs; "array" says how many jobs share them */
#ifndef LLBOOT_CLUSTER_JOBS_H
#define LLBOOT_CLUSTER_JOBS_H

#include "plan/config.h"

/* Adds them to the plan as "slurm". */
bool jobs_add_to_plan(json_object *plan, const struct config *config, struct diag *diag);

/* Those that have work left, in a work directory that exists. */
json_object *jobs_unfinished(json_object *plan);

#endif
