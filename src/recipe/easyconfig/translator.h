/* What the files that translate an easyconfig share. */
#ifndef LLBOOT_RECIPE_EASYCONFIG_TRANSLATOR_H
#define LLBOOT_RECIPE_EASYCONFIG_TRANSLATOR_H

#include "recipe/easyconfig/easyconfig.h"
#include "recipe/easyconfig/python.h"

struct translator {
    const char *path;
    struct assignments file;
    struct strings used; /* the names that were looked at */
    struct easyconfig *result;
    struct diag *diag;
};

/* translator.c. Each of the getters counts the name as translated. */

/* FILE:LINE, or FILE if the name is not assigned. */
const char *eb_place(const struct translator *translator, const char *name);
/* NULL if it is not assigned, or None. */
json_object *eb_value(struct translator *translator, const char *name);
bool eb_switch(struct translator *translator, const char *name, bool fallback);
/* The items of a list; anything else counts as a list of one. */
json_object *eb_list(struct translator *translator, const char *name);
/* A string with its templates filled in, or a number or switch as text. NULL after an error. */
const char *eb_text(struct translator *translator, const char *name, json_object *value);

/* Adds a value to a recipe key, on behalf of the easyconfig's `name`. `text` may be NULL. */
void eb_set(struct translator *translator, const char *name, enum option_id id, const char *text);
/* A warning now, and a comment in the recipe. */
void eb_remark(struct translator *translator, const char *name, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* sources.c: sources, source_urls, patches and checksums. */
void translate_sources(struct translator *translator);

#endif
