/* An install as an archive that works wherever it is unpacked. */
#ifndef LLBOOT_STEPS_INSTALL_PACKAGE_H
#define LLBOOT_STEPS_INSTALL_PACKAGE_H

#include "base/diag.h"
#include "base/json.h"

/* The archive's top folder: llvm-VERSION-TRIPLE. */
const char *package_name(json_object *manifest);

/* Writes the archive, PATH.sha256, and PATH.json, which holds `description`: its name and
 * checksum, and what it needs of a machine. Only the toolchain's own files are packed. Says no to
 * an install that is not whole, or that would reach back into its prefix or work directory. */
enum exit_code package_write(const char *prefix, const char *path, bool replace,
                             json_object *description, struct diag *diag);

char *package_text(json_object *description);

#endif
