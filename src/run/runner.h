/* Runs a plan's steps in order, leaving out those that are finished. It knows nothing of LLVM. */
#ifndef LLBOOT_RUN_RUNNER_H
#define LLBOOT_RUN_RUNNER_H

#include "base/diag.h"
#include "base/json.h"

struct run_request {
    const char *only;  /* run just this step, finished or not */
    const char *until; /* stop after this one */
    bool plain;        /* lines, even on a terminal */
};

/* Whether any step would run, up to `until`, which may be NULL. */
bool run_has_work(json_object *plan, const char *until);

/* The work directory must be claimed and equipped. A signal ends it early: see
 * supervise_stop_signal(). */
enum exit_code run_plan(json_object *plan, const struct run_request *request, struct diag *diag);

#endif
