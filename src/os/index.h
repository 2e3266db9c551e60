/* Files by content, with the time stamps that spare reading them again, as in git's index. */
#ifndef LLBOOT_OS_INDEX_H
#define LLBOOT_OS_INDEX_H

#include "base/diag.h"
#include "base/digest.h"

#include <sys/stat.h>

enum entry_kind { ENTRY_ABSENT, ENTRY_FILE, ENTRY_PROGRAM, ENTRY_LINK };

struct index_entry {
    const char *path;
    long long size, modified, changed; /* the times are in nanoseconds */
    unsigned long long inode;          /* 0: the stamps prove nothing, so the file is read again */
    char digest[DIGEST_LENGTH + 1];    /* of the content, or of a link's target */
    unsigned char kind;
};

/* Sorted as a walk meets them. All zeros is an empty one. */
struct index {
    struct index_entry *items;
    size_t count, capacity;
    bool refreshed; /* a file had to be read, so saving this would save time */
};

/* Empty if the file is missing or damaged. */
struct index index_load(const char *path);
bool index_save(const char *path, const struct index *index, struct diag *diag);

enum index_scope {
    INDEX_AS_IT_IS,
    /* Someone's working copy. Links that lead out of it are followed, and what is no source is
     * left out: git's files, clangd's cache, build folders and work directories. */
    INDEX_CHECKOUT,
};

/* All files and links below `root`, by relative paths, but for Python's __pycache__. It reads only
 * those whose stamps differ from `known`. A root that is missing has none. */
bool index_scan(struct index *index, const char *root, enum index_scope scope,
                const struct index *known, struct diag *diag);
/* The same for whole paths, whose links are followed. What cannot be read is ENTRY_ABSENT. */
struct index index_of_paths(struct strings paths, const struct index *known);

/* Of these files and links below `root`. */
struct index index_of_names(const char *root, struct strings names);

void index_sort(struct index *index);
/* NULL if it is not listed. */
struct index_entry *index_find(const struct index *index, const char *path);
struct strings index_paths(const struct index *index);
/* Of kind and content. NULL counts as ENTRY_ABSENT. */
bool index_entries_match(const struct index_entry *a, const struct index_entry *b);
/* The paths whose entries do not match. */
struct strings index_changes(const struct index *before, const struct index *after);
/* Takes the stamps of a file that is known to have the entry's content. */
void index_entry_stamp(struct index_entry *entry, const struct stat *status);

/* Of all paths, kinds and contents. */
const char *index_digest(const struct index *index);

/* Copies the file at `from`, with the current time, and fails unless it is what `entry` says. */
bool entry_copy(const struct index_entry *entry, const char *from, const char *to,
                struct diag *diag);
/* The same for all files, from one folder to another. */
bool index_copy(const struct index *index, const char *from, const char *to, struct diag *diag);

#endif
