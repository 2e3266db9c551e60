/* A folder that holds LLVM's source. */
#ifndef LLBOOT_SOURCE_TREE_H
#define LLBOOT_SOURCE_TREE_H

#include "base/diag.h"

/* "19.1.7"; NULL if the folder is not LLVM's source. */
const char *tree_version(const char *folder);

/* Changes whenever a file does, in or below `path`. Git's own files do not count. */
const char *tree_fingerprint(const char *path);

/* Makes `copy` equal to `original`, touching only what differs, and none of `except`. */
bool tree_mirror(const char *original, const char *copy, struct strings except, struct diag *diag);

#endif
