/* A plan as `plan --json` prints it, and as the work directory keeps it. */
#ifndef LLBOOT_MODEL_PLAN_FILE_H
#define LLBOOT_MODEL_PLAN_FILE_H

#include "base/diag.h"
#include "base/fields.h"
#include "model/plan.h"

extern const struct field stage_fields[], shortcut_fields[], test_run_fields[], criteria_fields[],
    installation_fields[], probes_fields[], origin_fields[];

json_object *plan_to_json(const struct plan *plan);
/* Of any format so far. NULL on an error. */
struct plan *plan_read(const char *path, struct diag *diag);

json_object *choices_to_json(struct choices choices);
struct choices choices_from_json(json_object *object);

#endif
