/* A compiler, known by its content. */
#ifndef LLBOOT_COMPILE_IDENTITY_H
#define LLBOOT_COMPILE_IDENTITY_H

/* A digest of the driver, its .cfg files, and the programs and libraries that make its code.
 * It does not depend on where they are. NULL if the compiler is not on this node. */
const char *compiler_identity(const char *work, const char *compiler);

#endif
