/* What `doctor` and `verify` found: {"checks": [{"name", "result", "detail"}]}. */
#ifndef LLBOOT_MODEL_CHECKS_H
#define LLBOOT_MODEL_CHECKS_H

#include "base/json.h"
#include "base/table.h"

/* `kind` is as for stored_new(). */
json_object *checks_new(const char *kind);
void checks_add(json_object *checks, const char *name, const char *result, const char *detail);

/* Whether no result is "failed". */
bool checks_passed(json_object *checks);
struct table checks_table(json_object *checks);
char *checks_text(json_object *checks, bool markdown);

#endif
