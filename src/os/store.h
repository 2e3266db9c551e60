/* JSON files that llboot keeps. Each names its kind and the version of its format. */
#ifndef LLBOOT_OS_STORE_H
#define LLBOOT_OS_STORE_H

#include "base/diag.h"
#include "base/json.h"

enum { STORE_FORMAT = 1 };

/* An object with "llboot": kind and "format". */
json_object *store_new(const char *kind);
bool store_write(const char *path, json_object *object, struct diag *diag);
/* NULL if the file is missing, damaged, of another kind, or from a newer llboot. */
json_object *store_read(const char *path, const char *kind, struct diag *diag);
/* The same, for files that the caller can do without. */
json_object *store_peek(const char *path, const char *kind);

#endif
