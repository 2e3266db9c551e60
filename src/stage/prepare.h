/* The step stageN.prepare: an empty CMake cache, no output that is out of date for a reason which
 * Ninja cannot see, and the .cfg files that pin the host's GCC. */
#ifndef LLBOOT_STAGE_PREPARE_H
#define LLBOOT_STAGE_PREPARE_H

#include "base/diag.h"
#include "base/json.h"

enum exit_code step_prepare(json_object *plan, json_object *with, struct diag *diag);

#endif
