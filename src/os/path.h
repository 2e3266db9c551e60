/* Path names. Results live in the arena. */
#ifndef LLBOOT_OS_PATH_H
#define LLBOOT_OS_PATH_H

#include "base/text.h"

char *path_join(const char *folder, const char *name);
char *path_parent(const char *path);
/* Borrowed from `path`. */
const char *path_name(const char *path);
/* Expands a leading ~, starts a relative path at `base` (NULL: the current folder), and folds
 * "." and "..". Links are not followed. */
char *path_absolute(const char *path, const char *base);
/* Follows links. NULL if the path does not exist. */
char *path_real(const char *path);
/* The part of `path` below `folder`, borrowed; "" for the folder itself; NULL if outside. */
const char *path_below(const char *path, const char *folder);
/* The nearest ancestor that exists, or the path itself. */
const char *path_existing_part(const char *path);

bool path_exists(const char *path);
bool path_is_folder(const char *path);
bool path_is_program(const char *path);

/* Every program of that name on PATH, in order. A name with a slash is taken as it is. */
struct strings path_find_programs(const char *name);
/* The first of those, or NULL. */
const char *path_find_program(const char *name);
/* The sorted matches of a glob pattern below `folder`, whose own name is never a pattern. */
struct strings path_glob(const char *folder, const char *pattern);

const char *path_home(void);
const char *path_temporary_folder(void);
/* The running program. */
const char *path_self(void);

#endif
