/* The part of Python that LLVM's easyconfigs are written in, read and never run:
 *   NAME = VALUE, NAME += VALUE, and `if VALUE == VALUE:` or `!=` with an indented body;
 *   strings, whole numbers and their products, True, False, None, lists, tuples, dicts, names. */
#ifndef LLBOOT_RECIPE_EASYCONFIG_PYTHON_H
#define LLBOOT_RECIPE_EASYCONFIG_PYTHON_H

#include "base/diag.h"
#include "base/json.h"

struct assignments {
    json_object *values; /* tuples are arrays, and None is null */
    json_object *places; /* FILE:LINE of each name's last assignment */
};

/* `constants` are the names that exist beforehand. Stops at the first error. */
bool python_read(const char *path, json_object *constants, struct assignments *result,
                 struct diag *diag);

#endif
