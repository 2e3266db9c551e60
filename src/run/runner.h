/* Runs a plan's steps in order, leaving out those that are finished. It knows nothing of LLVM. */
#ifndef LLBOOT_RUN_RUNNER_H
#define LLBOOT_RUN_RUNNER_H

#include "base/diag.h"
#include "base/json.h"

struct run_request {
    struct strings only; /* run just these, finished or not */
    bool only_if_needed; /* but leave out those of them that are finished */
    const char *until;   /* stop after this one */
};

/* The work directory must be claimed and equipped. After a signal, dies of it. */
enum exit_code run_plan(json_object *plan, const struct run_request *request, struct diag *diag);

#endif
