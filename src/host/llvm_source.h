/* A folder that holds LLVM's source. */
#ifndef LLBOOT_HOST_LLVM_SOURCE_H
#define LLBOOT_HOST_LLVM_SOURCE_H

/* "19.1.7"; NULL if the folder is not LLVM's source. */
const char *tree_version(const char *folder);

#endif
