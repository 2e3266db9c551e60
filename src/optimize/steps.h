/* The steps that `optimize` and `boost` add to a plan. */
#ifndef LLBOOT_OPTIMIZE_STEPS_H
#define LLBOOT_OPTIMIZE_STEPS_H

#include "base/diag.h"
#include "base/json.h"

/* Inside the work directory: what the last stage's clang must equal. */
#define BOLT_RESULT_PATH "bolt/clang.optimized"

/* `profile`: copies the user's `file`, or else trains the instrumented stage for `traits`. */
enum exit_code step_profile(json_object *plan, json_object *with, struct diag *diag);

/* `stageN.fit`: refuses a profile whose functions are not those of this source and these flags. */
enum exit_code step_fit(json_object *plan, json_object *with, struct diag *diag);

/* `stageN.bolt`: rewrites that stage's clang, before anything is built or tested with it. */
enum exit_code step_bolt(json_object *plan, json_object *with, struct diag *diag);

/* `stageN.boost`: speeds up the clang that builds that stage. It fails only under `always`. */
enum exit_code step_boost(json_object *plan, json_object *with, struct diag *diag);

#endif
