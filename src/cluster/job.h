/* What one of the submitted jobs does on its node. */
#ifndef LLBOOT_CLUSTER_JOB_H
#define LLBOOT_CLUSTER_JOB_H

#include "base/diag.h"

/* Near its time limit it stops, and has Slurm queue it again. */
enum exit_code job_main(const char *work, const char *name, struct diag *diag);

#endif
