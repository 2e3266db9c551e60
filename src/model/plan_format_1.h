/* The plans that llboot 0.1.0 stored. */
#ifndef LLBOOT_MODEL_PLAN_FORMAT_1_H
#define LLBOOT_MODEL_PLAN_FORMAT_1_H

#include "base/json.h"

/* In place, as far as `status`, `report`, `test` and `clean` need it. */
void plan_migrate_format_1(json_object *plan);

#endif
