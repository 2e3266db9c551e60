/* What a recipe may hold that others must not read: the values of `env`, and URLs' passwords. */
#ifndef LLBOOT_RECIPE_SECRETS_H
#define LLBOOT_RECIPE_SECRETS_H

#include "base/json.h"
#include "recipe/recipe.h"

/* With *** for the user and password of each URL in it. */
const char *text_without_passwords(const char *text);
/* The same, and for its query, where signed addresses have their token. */
const char *url_without_secrets(const char *url);
/* The name of the file at `url`. */
const char *url_file_name(const char *url);

/* A copy of a manifest that may be shown and passed on. */
json_object *manifest_without_secrets(json_object *manifest);

/* Drops the entries that lack their secret where a later one gives it, and asks for the rest. */
bool secrets_require(struct recipe *recipe, struct diag *diag);

#endif
