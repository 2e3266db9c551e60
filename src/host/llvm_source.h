/* A folder that holds LLVM's source. */
#ifndef LLBOOT_HOST_LLVM_SOURCE_H
#define LLBOOT_HOST_LLVM_SOURCE_H

#define TOP_CMAKE_FILE "llvm/CMakeLists.txt"
#define VERSION_CMAKE_FILE "cmake/Modules/LLVMVersion.cmake" /* from LLVM 19 on */

/* From the texts of those two, each of which may be NULL. */
const char *version_in_cmake(const char *top, const char *module);
/* "19.1.7"; NULL if the folder is not LLVM's source. */
const char *tree_version(const char *folder);

#endif
