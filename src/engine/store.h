/* The store: folders of files by key, shared by all of one user's work directories.
 *
 * An entry gets its name last, and loses it first, so it is whole or absent and needs no lock. Its
 * files are checked by digest as they are copied out. Nothing here fails a build: what goes wrong
 * is a note in `diag`. */
#ifndef LLBOOT_ENGINE_STORE_H
#define LLBOOT_ENGINE_STORE_H

#include "base/fields.h"
#include "os/index.h"

struct store_entry {
    const char *key;
    const char *title;  /* for people */
    const char *result; /* of the step that made it */
    long long bytes;
    long long used;          /* when last, since 1970 */
    struct index files;      /* relative */
    struct index requisites; /* whole paths, with the content that they must still have */
};

struct store_entries {
    struct store_entry *items;
    size_t count, capacity;
};

extern const struct field store_entry_fields[];

/* False if it has none whose requisites hold. */
bool store_find(const char *store, const char *key, struct store_entry *entry);
/* Copies its files into `folder`. One that is damaged is removed from the store. */
bool store_take(const char *store, const struct store_entry *entry, const char *folder,
                struct diag *diag);
/* Copies the entry's files from `folder`, and removes the entries that were used longest ago, until
 * all fit in `limit` bytes. */
void store_add(const char *store, long long limit, struct store_entry entry, const char *folder,
               struct diag *diag);

/* Without their indexes; the one that was used last comes first. */
struct store_entries store_list(const char *store);
bool store_empty(const char *store, long long *freed, struct diag *diag);

#endif
