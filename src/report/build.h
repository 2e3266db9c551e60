/* Where a work directory stands, and what its build did. */
#ifndef LLBOOT_REPORT_BUILD_H
#define LLBOOT_REPORT_BUILD_H

#include "base/diag.h"
#include "base/json.h"

/* The state of the whole and of each step. NULL if the journal cannot be read. */
json_object *build_status(json_object *plan, struct diag *diag);
/* Adds what takes longer to find: disk, compiles, and the results of the checks. */
void build_add_findings(json_object *status, json_object *plan);

char *build_text(json_object *status, bool markdown);

#endif
