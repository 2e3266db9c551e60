/* An EasyBuild easyconfig of LLVM as a recipe, with EasyBuild's defaults in the place of llboot's.
 */
#ifndef LLBOOT_RECIPE_EASYCONFIG_EASYCONFIG_H
#define LLBOOT_RECIPE_EASYCONFIG_EASYCONFIG_H

#include "recipe/recipe.h"

struct easyconfig {
    struct recipe recipe;
    struct strings remarks; /* on what has no counterpart; each is a warning too */
};

bool easyconfig_is_named(const char *path);
bool easyconfig_read(struct easyconfig *result, const char *path, struct diag *diag);
/* A recipe file, with the remarks as comments. */
const char *easyconfig_as_recipe(const struct easyconfig *easyconfig, const char *path);

#endif
