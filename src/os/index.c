#include "os/index.h"

#include "os/file.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The file is this header, the entries as they are in memory, and then their paths. */
struct header {
    char magic[16];
    uint64_t entry_size, count;
};

static const struct header format = {"llboot index 1\n", sizeof(struct index_entry)};

struct index index_load(const char *path)
{
    size_t length = 0;
    char *bytes = file_read(path, &length);
    struct header header;
    if (!bytes || length < sizeof header)
        return (struct index){0};
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.magic, format.magic, sizeof header.magic) != 0 ||
        header.entry_size != format.entry_size ||
        header.count > (length - sizeof header) / header.entry_size)
        return (struct index){0};

    struct index index = {(void *)(bytes + sizeof header), header.count};
    const char *next = (const char *)(index.items + index.count);
    LIST_EACH (entry, index) {
        if (next >= bytes + length)
            return (struct index){0};
        entry->path = next;
        entry->digest[DIGEST_LENGTH] = '\0';
        next += strlen(next) + 1;
    }
    return index;
}

bool index_save(const char *path, const struct index *index, struct diag *diag)
{
    struct header header = format;
    struct buffer bytes = {0};
    header.count = index->count;
    buffer_add_bytes(&bytes, &header, sizeof header);
    LIST_EACH (entry, *index) {
        struct index_entry stored = *entry;
        stored.path = NULL;
        buffer_add_bytes(&bytes, &stored, sizeof stored);
    }
    LIST_EACH (entry, *index)
        buffer_add_bytes(&bytes, entry->path, strlen(entry->path) + 1);
    bool ok = file_write_bytes(path, bytes.data, bytes.length, 0666, diag);
    mem_free(bytes.data);
    return ok;
}

/* A folder's files come straight after its name. */
static int rank(char c)
{
    return c == '/' ? 1 : c ? (unsigned char)c + 1 : 0;
}

static int path_order(const char *a, const char *b)
{
    if (strcmp(a, b) == 0)
        return 0;
    while (*a == *b)
        a++, b++;
    return rank(*a) - rank(*b);
}

static int entry_order(const void *a, const void *b)
{
    return path_order(((const struct index_entry *)a)->path, ((const struct index_entry *)b)->path);
}

void index_sort(struct index *index)
{
    if (index->count)
        qsort(index->items, index->count, sizeof *index->items, entry_order);
}

struct index_entry *index_find(const struct index *index, const char *path)
{
    return index->count ? bsearch(&(struct index_entry){path}, index->items, index->count,
                                  sizeof *index->items, entry_order)
                        : NULL;
}

struct strings index_paths(const struct index *index)
{
    struct strings paths = {0};
    LIST_EACH (entry, *index)
        strings_add(&paths, entry->path);
    return paths;
}

bool index_entries_match(const struct index_entry *a, const struct index_entry *b)
{
    static const struct index_entry absent;
    a = a ? a : &absent;
    b = b ? b : &absent;
    return a->kind == b->kind && strcmp(a->digest, b->digest) == 0;
}

struct strings index_changes(const struct index *before, const struct index *after)
{
    struct strings changed = {0};
    for (size_t i = 0, j = 0; i < before->count || j < after->count;) {
        int order = i == before->count  ? 1
                    : j == after->count ? -1
                                        : entry_order(&before->items[i], &after->items[j]);
        const struct index_entry *old = order <= 0 ? &before->items[i++] : NULL,
                                 *new = order >= 0 ? &after->items[j++] : NULL;
        if (!index_entries_match(old, new))
            strings_add(&changed,
                        order <= 0 ? before->items[i - 1].path : after->items[j - 1].path);
    }
    return changed;
}

void index_entry_stamp(struct index_entry *entry, const struct stat *status)
{
    entry->size = status->st_size;
    entry->modified = nanoseconds(status->st_mtim);
    entry->changed = nanoseconds(status->st_ctim);
    entry->inode = status->st_ino;
}

const char *index_digest(const struct index *index)
{
    struct buffer listing = {0};
    LIST_EACH (entry, *index)
        if (entry->kind != ENTRY_ABSENT)
            buffer_format(&listing, "%s %d %s\n", entry->digest, entry->kind, entry->path);
    const char *digest = digest_bytes(buffer_text(&listing), listing.length);
    mem_free(listing.data);
    return digest;
}
