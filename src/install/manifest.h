/* What an install says about itself. */
#ifndef LLBOOT_INSTALL_MANIFEST_H
#define LLBOOT_INSTALL_MANIFEST_H

#include "base/diag.h"
#include "base/json.h"

#define MANIFEST_PATH "share/llboot/manifest.json"

/* With it, and the patches beside it, `llboot build` repeats the build. */
#define RECIPE_PATH "share/llboot/recipe.yaml"

/* Describes the finished install at `root`; `with` is that of the step `install`. */
bool manifest_write(const char *root, json_object *plan, json_object *with, struct diag *diag);
/* With no secrets, which those of 0.1.0 may hold. NULL if llboot did not install there. */
json_object *manifest_read(const char *prefix);

#endif
