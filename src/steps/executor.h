/* Runs a plan's steps as processes. */
#ifndef LLBOOT_STEPS_EXECUTOR_H
#define LLBOOT_STEPS_EXECUTOR_H

#include "engine/runner.h"
#include "steps/action.h"

const struct action *action_of(const struct step *step);
/* The step_probe of all kinds. */
const char *step_outdated(const struct plan *plan, const struct step *step);

/* For each step, why it must run, or NULL. NULL if the journal cannot be read. */
const char **plan_standing(const struct plan *plan, struct journal *journal, struct diag *diag);

/* The work directory must be claimed and equipped. A signal ends it early: see
 * supervise_stop_signal(). */
enum exit_code plan_execute(const struct plan *plan, struct run_request request,
                            struct listener listener, struct diag *diag);

#endif
