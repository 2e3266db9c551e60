/* Names with values, in the order in which they were first put. All zeros is an empty list. */
#ifndef LLBOOT_BASE_PAIRS_H
#define LLBOOT_BASE_PAIRS_H

#include "base/text.h"

struct pair {
    const char *name, *value; /* borrowed; the value may be NULL */
};

struct pairs {
    struct pair *items;
    size_t count, capacity;
};

/* NULL if the name is absent. */
const struct pair *pairs_find(struct pairs pairs, const char *name);
const char *pairs_get(struct pairs pairs, const char *name);
/* Replaces an earlier value. */
void pairs_put(struct pairs *pairs, const char *name, const char *value);
struct strings pairs_names(struct pairs pairs);

#endif
