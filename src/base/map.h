/* A table from strings to pointers. It borrows both. All zeros is an empty one. */
#ifndef LLBOOT_BASE_MAP_H
#define LLBOOT_BASE_MAP_H

#include "base/text.h"

struct map {
    struct lh_table *table;
};

/* NULL if the key is absent. */
void *map_get(struct map map, const char *key);
void map_put(struct map *map, const char *key, const void *value);

/* In the order in which they were first put. */
struct strings map_keys(struct map map);

/* Each of `keys` stands for itself. */
struct map map_of(struct strings keys);

#endif
