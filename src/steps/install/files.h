/* Has CMake install the last stage's own files: all, or those of the chosen components. */
#ifndef LLBOOT_STEPS_INSTALL_FILES_H
#define LLBOOT_STEPS_INSTALL_FILES_H

#include "base/diag.h"
#include "model/plan.h"

/* They land below `destination`, under the prefix's whole path. */
bool files_install(const struct plan *plan, const char *destination, struct diag *diag);

#endif
