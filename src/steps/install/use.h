/* The files through which people use an install: module files, env.sh, a CMake toolchain file,
 * and the script that fits it to another machine. They are filled in from share/install/. */
#ifndef LLBOOT_STEPS_INSTALL_USE_H
#define LLBOOT_STEPS_INSTALL_USE_H

#include "base/diag.h"
#include "model/plan.h"

/* `root` is where the install is now. */
bool use_write_files(const char *root, const struct plan *plan, struct diag *diag);

#endif
