/* JSON files that llboot keeps. Each names its kind and the version of its format. */
#ifndef LLBOOT_OS_STORED_H
#define LLBOOT_OS_STORED_H

#include "base/diag.h"
#include "base/json.h"

enum { STORED_FORMAT = 1, PLAN_FORMAT = 2 };

/* An object with "llboot": kind and "format". */
json_object *stored_new(const char *kind);
bool stored_write(const char *path, json_object *object, struct diag *diag);
/* NULL if the file is missing, damaged, of another kind, or from a newer llboot. */
json_object *stored_read(const char *path, const char *kind, struct diag *diag);
/* The same, for files that the caller can do without. */
json_object *stored_peek(const char *path, const char *kind);

#endif
