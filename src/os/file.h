/* Whole files and folders. */
#ifndef LLBOOT_OS_FILE_H
#define LLBOOT_OS_FILE_H

#include "base/diag.h"

#include <sys/types.h>
#include <time.h>

#define SECOND 1000000000LL /* as time stamps count */

/* With a NUL after the bytes; `length` may be NULL. NULL, with errno set, on failure. */
char *file_read(const char *path, size_t *length);
/* Appends what is left of `descriptor`. */
bool file_read_rest(int descriptor, struct buffer *buffer);
bool file_write_all(int descriptor, const void *bytes, size_t length);

/* Writes beside `path`, syncs and renames, so that readers get the old file or the new one.
 * Makes missing folders. A file that already holds these bytes keeps its time stamp. */
bool file_write_bytes(const char *path, const void *bytes, size_t length, mode_t mode,
                      struct diag *diag);
bool file_write(const char *path, const char *text, struct diag *diag);
/* The same, but with no sync: a source tree has 150,000 files. */
bool file_copy(const char *from, const char *to, mode_t mode, struct diag *diag);
/* A link as a link, and a file with its own mode, whatever the umask. */
bool file_clone(const char *from, const char *to, struct diag *diag);
/* For a file of the user's: a link to it stays a link, and it keeps its mode and group. */
bool file_update(const char *path, const char *text, struct diag *diag);
bool file_rename(const char *from, const char *to, struct diag *diag);
/* Makes `path` a symbolic link to `target`, replacing an older link. */
bool file_link(const char *target, const char *path, struct diag *diag);
/* The target of a symbolic link, or NULL. */
char *file_link_target(const char *path);

/* False if either is missing. */
bool file_equal(const char *a, const char *b);
/* -1 if the file is missing. */
long long file_size(const char *path);
/* In nanoseconds; -1 if the file is missing. */
long long file_time(const char *path);
long long nanoseconds(struct timespec time);
/* The stamp that a local file would get now. */
long long file_clock(void);

bool folder_make(const char *path, struct diag *diag);
/* A new private folder inside `parent`; NULL on failure. */
char *folder_make_temporary(const char *parent, const char *prefix, struct diag *diag);
/* The sorted names in a folder; none if it cannot be read. */
struct strings folder_names(const char *path);
/* Everything below `path` that is not a folder, relative and sorted; links are not followed.
 * Entries named `skip` (may be NULL) are left out, with all that is in them. */
struct strings folder_files(const char *path, const char *skip);
long long folder_disk_usage(const char *path);
/* Waits until all that was written to its file system is on the disk. */
bool folder_sync(const char *path, struct diag *diag);
/* In one move where the file system can, so that neither is ever missing. */
bool folder_exchange(const char *a, const char *b, struct diag *diag);
/* Removes the folders above `path` that are empty, up to `root`, which stays. */
void folder_prune(const char *path, const char *root);
/* Removes a file, a link or a whole folder. What is already gone is no error. */
bool tree_remove(const char *path, struct diag *diag);
bool tree_remove_all(struct strings paths, struct diag *diag);

#endif
