#include "engine/store.h"

#include "base/units.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define ENTRY_FILE_NAME "entry.json"
#define DRAFT_PREFIX "draft-"

enum { DRAFT_SECONDS = 24 * 3600 };

const struct field store_entry_fields[] = {
    FIELD(store_entry, key),   FIELD(store_entry, title), FIELD(store_entry, result),
    FIELD(store_entry, bytes), FIELD(store_entry, used),  {0},
};

/* The folder that `store` names may be shared, and may hold other things. */
static const char *own_folder(const char *store)
{
    return text_format("%s/stages-%u", store, geteuid());
}

/* Its compilers are run, so nobody else may be able to write them. */
static bool is_private(const char *folder)
{
    struct stat status;
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & 077);
}

static bool describe(const char *folder, struct store_entry *entry)
{
    const char *path = path_join(folder, ENTRY_FILE_NAME);
    *entry = (struct store_entry){0};
    fields_read(stored_peek(path, "stage"), store_entry_fields, entry);
    entry->used = file_time(path) / SECOND;
    return text_equal(entry->key, path_name(folder)) && entry->result && entry->title;
}

static const char *seal_of(const struct store_entry *entry)
{
    return text_format("%s %s", index_digest(&entry->files), index_digest(&entry->requisites));
}

static void discard(const char *folder)
{
    const char *aside =
        text_format("%s/" DRAFT_PREFIX "%s-%d", path_parent(folder), path_name(folder), getpid());
    if (rename(folder, aside) == 0)
        tree_remove(aside, &(struct diag){0});
}

bool store_find(const char *store, const char *key, struct store_entry *entry)
{
    const char *folder = path_join(own_folder(store), key);
    if (!is_private(own_folder(store)) || !describe(folder, entry))
        return false;
    entry->files = index_load(path_join(folder, "files.index"));
    entry->requisites = index_load(path_join(folder, "requisites.index"));
    struct index now = index_of_paths(index_paths(&entry->requisites), &entry->requisites);
    return text_equal(json_text(stored_peek(path_join(folder, ENTRY_FILE_NAME), "stage"), "seal"),
                      seal_of(entry)) &&
           !index_changes(&entry->requisites, &now).count;
}

bool store_take(const char *store, const struct store_entry *entry, const char *folder,
                struct diag *diag)
{
    const char *home = path_join(own_folder(store), entry->key), *files = path_join(home, "files");
    struct diag found = {0};
    utimensat(AT_FDCWD, path_join(home, ENTRY_FILE_NAME), NULL, 0);
    if (index_copy(&entry->files, files, folder, &found))
        return true;
    struct index now;
    if (!index_scan(&now, files, INDEX_AS_IT_IS, &(struct index){0}, &found) ||
        index_changes(&entry->files, &now).count) {
        diag_note(diag, NULL, "the store's copy of %s is damaged or gone, so it is built anew",
                  entry->title);
        discard(home);
    }
    return false;
}

static int last_used_first(const void *a, const void *b)
{
    const struct store_entry *left = a, *right = b;
    return (left->used < right->used) - (left->used > right->used);
}

struct store_entries store_list(const char *store)
{
    struct store_entries entries = {0};
    struct strings folders = path_glob(own_folder(store), "*");
    struct store_entry entry;
    LIST_EACH (folder, folders)
        if (describe(*folder, &entry))
            *LIST_ADD(entries) = entry;
    if (entries.count)
        qsort(entries.items, entries.count, sizeof entry, last_used_first);
    return entries;
}

/* Also of what a killed build has left, and of entries that cannot be read. */
static void make_room(const char *store, long long room)
{
    struct store_entries entries = store_list(store);
    LIST_EACH (entry, entries)
        if ((room -= entry->bytes) < 0)
            discard(path_join(own_folder(store), entry->key));
    struct strings folders = path_glob(own_folder(store), "*");
    LIST_EACH (folder, folders)
        if (!describe(*folder, &(struct store_entry){0}) &&
            file_clock() - file_time(*folder) > DRAFT_SECONDS * SECOND)
            tree_remove(*folder, &(struct diag){0});
}

/* On the build's own disk, the stages to come need far more than this one. */
static bool has_space(const char *store, const char *folder, long long bytes, struct diag *diag)
{
    enum { SHARES_OF_THE_BUILD = 40 };
    struct statvfs system = {0};
    struct stat here = {0}, there = {0};
    statvfs(store, &system);
    stat(folder, &here);
    stat(store, &there);
    long long free_bytes = (long long)system.f_bavail * (long long)system.f_frsize;
    return free_bytes > bytes * (here.st_dev == there.st_dev ? SHARES_OF_THE_BUILD : 1) ||
           diag_error(diag, NULL, "its disk has only %s free", size_text(free_bytes));
}

static bool write_entry(const char *store, const struct store_entry *entry, const char *folder,
                        struct diag *diag)
{
    const char *home = path_join(own_folder(store), entry->key),
               *draft = folder_make_temporary(own_folder(store), DRAFT_PREFIX, diag);
    if (!draft)
        return false;
    json_object *description = fields_write(stored_new("stage"), store_entry_fields, entry);
    json_put_text(description, "seal", seal_of(entry));
    bool ok = index_copy(&entry->files, folder, path_join(draft, "files"), diag) &&
              index_save(path_join(draft, "files.index"), &entry->files, diag) &&
              index_save(path_join(draft, "requisites.index"), &entry->requisites, diag) &&
              stored_write(path_join(draft, ENTRY_FILE_NAME), description, diag);
    /* If another build has put one there meanwhile, that one stays. */
    if (!ok || rename(draft, home) != 0)
        tree_remove(draft, &(struct diag){0});
    return ok;
}

void store_add(const char *store, long long limit, struct store_entry entry, const char *folder,
               struct diag *diag)
{
    const char *own = own_folder(store);
    struct store_entry known;
    /* A stage that had left a part out has more files once it is completed. */
    if (store_find(store, entry.key, &known) && known.files.count >= entry.files.count)
        return;
    LIST_EACH (file, entry.files)
        entry.bytes += file->size;
    struct diag found = {0};
    if (folder_make(store, &found) && mkdir(own, 0700) != 0 && !is_private(own))
        diag_error(&found, NULL, "%s is not a folder that only you can use", own);
    if (entry.bytes > limit)
        diag_error(&found, NULL, "it takes %s, which is more than store_size",
                   size_text(entry.bytes));
    if (!found.failed) {
        discard(path_join(own, entry.key));
        make_room(store, limit - entry.bytes);
    }
    if (found.failed || !has_space(own, folder, entry.bytes, &found) ||
        !write_entry(store, &entry, folder, &found))
        diag_note(diag, NULL, "%s is not kept in the store: %s", entry.title,
                  found.messages.items[0].what);
}

bool store_empty(const char *store, long long *freed, struct diag *diag)
{
    const char *own = own_folder(store);
    *freed = folder_disk_usage(own);
    struct store_entries entries = store_list(store);
    LIST_EACH (entry, entries)
        discard(path_join(own, entry->key));
    return tree_remove(own, diag);
}
