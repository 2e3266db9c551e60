/* The step `compare`: stage 3's clang must make the very objects that stage 2's made of it. */
#ifndef LLBOOT_COMPARE_COMPARE_H
#define LLBOOT_COMPARE_COMPARE_H

#include "base/diag.h"
#include "base/json.h"

#define COMPARE_FILE "compare.json"

/* `with` has folder, previous, ninja and scope. */
enum exit_code step_compare(json_object *plan, json_object *with, struct diag *diag);

#endif
