/* Where a work directory stands, and what its build did. */
#ifndef LLBOOT_REPORT_BUILD_H
#define LLBOOT_REPORT_BUILD_H

#include "base/diag.h"
#include "base/json.h"
#include "report/table.h"

/* The state of the whole and of each step. NULL if the journal cannot be read. */
json_object *build_status(json_object *plan, struct diag *diag);
bool build_step_is_done(json_object *status, const char *id);
/* Adds what takes longer to find: disk, compiles, and the results of the checks. */
void build_add_findings(json_object *status, json_object *plan);

char *build_text(json_object *status, bool markdown);

/* Its parts, for other forms. */
struct table build_steps_table(json_object *status);
struct table build_stages_table(json_object *status);
struct table build_slowest_table(json_object *status);
const char *build_compare_text(json_object *compare);
const char *build_tests_text(json_object *tests);
const char *build_failure_text(json_object *failure);

#endif
