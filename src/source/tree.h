/* A folder that holds LLVM's source. */
#ifndef LLBOOT_SOURCE_TREE_H
#define LLBOOT_SOURCE_TREE_H

/* "19.1.7"; NULL if the folder is not LLVM's source. */
const char *tree_version(const char *folder);

/* Of a file's content. A plan of 0.1.0 also watches its source folder, by sizes and time stamps. */
const char *tree_fingerprint(const char *path);

#endif
