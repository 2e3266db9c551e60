/* The step stageN.headers: reads a configured stage's compile commands, and stores the sets of
 * headers that its launcher will precompile. */
#ifndef LLBOOT_PCH_SURVEY_H
#define LLBOOT_PCH_SURVEY_H

#include "base/diag.h"
#include "base/json.h"

/* `with` has the stage's folder. */
enum exit_code step_headers(json_object *plan, json_object *with, struct diag *diag);

#endif
