/* What one of the submitted jobs does on its node. */
#ifndef LLBOOT_CLUSTER_JOB_H
#define LLBOOT_CLUSTER_JOB_H

#include "model/event.h"

/* Near its time limit it stops, and has Slurm queue it again. */
enum exit_code job_main(struct plan *plan, const char *name, struct listener listener,
                        struct diag *diag);

#endif
