/* A compiler, known by its content. */
#ifndef LLBOOT_LAUNCHER_IDENTITY_H
#define LLBOOT_LAUNCHER_IDENTITY_H

#include "base/text.h"

/* A digest of the driver, its .cfg files, and the programs and libraries that make its code.
 * It does not depend on where they are. NULL if the compiler is not on this node. */
const char *compiler_identity(const char *work, const char *compiler);

/* Those files, by the names under which they are found. */
struct strings compiler_files(const char *compiler);
/* The linkers that it may start. */
struct strings linker_files(const char *compiler);

#endif
