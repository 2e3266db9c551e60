/* A folder that holds LLVM's source. */
#ifndef LLBOOT_HOST_LLVM_SOURCE_H
#define LLBOOT_HOST_LLVM_SOURCE_H

#include <stdbool.h>

#define TOP_CMAKE_FILE "llvm/CMakeLists.txt"
#define VERSION_CMAKE_FILE "cmake/Modules/LLVMVersion.cmake" /* from LLVM 19 on */

/* From the texts of those two, each of which may be NULL. */
const char *version_in_cmake(const char *top, const char *module);
/* "19.1.7"; NULL if the folder is not LLVM's source. */
const char *tree_version(const char *folder);

/* Whether that back end has a list of CPUs there, and the name is not in it. */
bool tree_lacks_cpu(const char *folder, const char *backend, const char *cpu);

#endif
