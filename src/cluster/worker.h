/* A node that compiles for a build: a distccd that runs only llboot, which checks each order. */
#ifndef LLBOOT_CLUSTER_WORKER_H
#define LLBOOT_CLUSTER_WORKER_H

#include "base/diag.h"
#include "engine/budget.h"

/* Followed by ADDRESS:PORT/JOBS, on standard output. */
#define WORKER_READY "ready: "

/* Serves `client` alone, until a signal. Port 0 is any that is free. */
enum exit_code worker_serve(struct budget budget, const char *client, long port, struct diag *diag);

/* What distccd starts for each file. `argv` is the whole command. Returns the exit status. */
int worker_compile_main(struct strings argv);

#endif
