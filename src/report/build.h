/* Where a work directory stands, and what its build did. */
#ifndef LLBOOT_REPORT_BUILD_H
#define LLBOOT_REPORT_BUILD_H

#include "base/diag.h"
#include "base/json.h"
#include "base/table.h"
#include "model/plan.h"

/* The state of the whole and of each step. NULL if the journal cannot be read. */
json_object *build_status(const struct plan *plan, struct diag *diag);

/* Adds what takes longer to find: disk, compiles, and the results of the checks. */
void build_add_findings(json_object *status, const struct plan *plan);

/* {"folder", "entries"} */
json_object *store_status(const char *store);
const char *store_text(json_object *status);

char *build_text(json_object *status, bool markdown);

/* Its parts, for other forms. */
struct table build_steps_table(json_object *status);
struct table build_stages_table(json_object *status);
struct table build_slowest_table(json_object *status);
const char *build_compare_text(json_object *compare);
const char *build_tests_text(json_object *tests);
const char *build_failure_text(json_object *failure);

#endif
