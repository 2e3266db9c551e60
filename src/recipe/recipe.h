/* What the user asked for: flags over a recipe file over a preset. */
#ifndef LLBOOT_RECIPE_RECIPE_H
#define LLBOOT_RECIPE_RECIPE_H

#include "base/node.h"
#include "recipe/options.h"

#define RECIPE_FORMAT "1"

struct setting {
    struct strings values; /* clean, as values.h says */
    const char *place;     /* NULL if it is not set */
    bool from_preset;
};

/* All zeros is an empty one. */
struct recipe {
    struct setting settings[OPTION_COUNT];
};

bool recipe_set_flag(struct recipe *recipe, enum option_id id, const char *text, struct diag *diag);
/* Reports every mistake in the file, not only the first. */
bool recipe_read_file(struct recipe *recipe, const char *path, struct diag *diag);

/* The preset that `flags` or `file` names, under those two. */
bool recipe_combine(struct recipe *result, const struct recipe *file, const struct recipe *flags,
                    struct diag *diag);

/* NULL, 0, false or empty when not set. */
const char *recipe_text(const struct recipe *recipe, enum option_id id);
long long recipe_number(const struct recipe *recipe, enum option_id id);
bool recipe_switch(const struct recipe *recipe, enum option_id id);
struct strings recipe_list(const struct recipe *recipe, enum option_id id);
const char *recipe_place(const struct recipe *recipe, enum option_id id);
/* By a flag or the file, and not by the preset. */
bool recipe_chose(const struct recipe *recipe, enum option_id id);

#endif
