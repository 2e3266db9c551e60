/* Whether a step must run, and why. */
#ifndef LLBOOT_RUN_INPUTS_H
#define LLBOOT_RUN_INPUTS_H

#include "run/journal.h"

/* A digest for each of the step's inputs, by a name that a person can read. */
json_object *step_inputs(json_object *step);

/* NULL if the step is finished and nothing has changed since; "" if it never ran. */
const char *step_reason_to_run(json_object *plan, json_object *step, json_object *inputs,
                               const struct journal *journal);

#endif
