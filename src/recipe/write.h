/* Settings as the lines of a recipe. */
#ifndef LLBOOT_RECIPE_WRITE_H
#define LLBOOT_RECIPE_WRITE_H

#include "model/plan.h"
#include "recipe/recipe.h"

/* "key: value\n", or "key: [a, b]\n" for a key that repeats; quoted where YAML needs it. */
const char *recipe_line(enum option_id id, struct strings values);
/* "# text\n" for each line of it. */
const char *recipe_comment(const char *text);

/* All that decides what is built; not where, or how fast. */
struct choices recipe_describe(const struct recipe *recipe);
/* A recipe file from such a description. */
const char *recipe_from_description(struct choices choices);

#endif
