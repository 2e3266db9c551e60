/* From a value as someone typed it to its one clean form. */
#ifndef LLBOOT_RECIPE_VALUES_H
#define LLBOOT_RECIPE_VALUES_H

#include "base/diag.h"
#include "recipe/options.h"

struct typed_value {
    const char *text;
    const char *place;
    const char *folder; /* where relative paths start; NULL: the current one */
};

/* Appends the clean values: "true" or "false", bytes, seconds, absolute paths, "suite=N". */
bool value_read(enum option_id id, struct typed_value typed, struct strings *values,
                struct diag *diag);

bool value_is_url(const char *text);

/* For results, which a commit may stand for too. `folder` may be NULL. */
bool value_names_file(const char *text, const char *folder);

#endif
