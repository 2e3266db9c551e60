/* Runs a plan's steps in order, leaving out those that are finished. It knows nothing of LLVM. */
#ifndef LLBOOT_RUN_RUNNER_H
#define LLBOOT_RUN_RUNNER_H

#include "base/diag.h"
#include "base/json.h"

/* Either may be NULL. */
struct run_request {
    const char *only;  /* run just this step, finished or not */
    const char *until; /* stop after this one */
};

/* The work directory must be claimed and equipped. After a signal, dies of it. */
enum exit_code run_plan(json_object *plan, const struct run_request *request, struct diag *diag);

#endif
