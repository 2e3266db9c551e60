#include "base/map.h"

#include "base/mem.h"

#include <json-c/linkhash.h>

static void release(void *table)
{
    lh_table_free(table);
}

void *map_get(struct map map, const char *key)
{
    void *value = NULL;
    if (map.table)
        lh_table_lookup_ex(map.table, key, &value);
    return value;
}

void map_put(struct map *map, const char *key, const void *value)
{
    if (!map->table)
        map->table = mem_adopt(lh_kchar_table_new(16, NULL), release);
    struct lh_entry *entry = lh_table_lookup_entry(map->table, key);
    if (entry)
        entry->v = value;
    else
        lh_table_insert(map->table, key, value);
}

struct map map_of(struct strings keys)
{
    struct map map = {0};
    LIST_EACH (key, keys)
        map_put(&map, *key, *key);
    return map;
}

struct strings map_keys(struct map map)
{
    struct strings keys = {0};
    for (const struct lh_entry *entry = map.table ? map.table->head : NULL; entry;
         entry = entry->next)
        strings_add(&keys, lh_entry_k(entry));
    return keys;
}
