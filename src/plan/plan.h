/* From a config to a graph of steps. Planning reads no file and starts no process. */
#ifndef LLBOOT_PLAN_PLAN_H
#define LLBOOT_PLAN_PLAN_H

#include "base/fields.h"
#include "plan/stage.h"

/* NULL on an error. */
struct plan *plan_make(const struct config *config, struct diag *diag);

/* Sets or replaces those that `recipe` has. */
void criteria_from_recipe(struct criteria *criteria, const struct recipe *recipe);

/* For the files that make a plan. A step's address holds until the next is added. */

/* llboot itself runs it, unless it gets another `argv`. */
struct step *plan_add_step(struct plan *plan, enum step_kind kind, const char *id,
                           struct strings needs);
void step_add_input(const struct plan *plan, struct step *step, const char *name,
                    const char *value);
/* Each member of the struct is an input. */
void step_add_inputs(const struct plan *plan, struct step *step, const struct field *fields,
                     const void *settings);

/* If there is anything to probe. */
void plan_add_probe(struct plan *plan, const struct config *config);
/* Returns the id of their last step. */
const char *plan_add_stages(struct plan *plan, const struct config *config);
/* Compare, tests, verdict, install and verify, which follow the step `built`. */
void plan_add_checks(struct plan *plan, const struct config *config, const char *built,
                     struct diag *diag);
/* Hands the recipe's variables to the steps, and makes the environment an input. */
void plan_add_environment(struct plan *plan, const struct config *config, struct diag *diag);

#endif
