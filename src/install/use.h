/* The files through which people use an install: module files, env.sh, a CMake toolchain file,
 * and the script that fits it to another machine. They are filled in from stages/install/. */
#ifndef LLBOOT_INSTALL_USE_H
#define LLBOOT_INSTALL_USE_H

#include "base/diag.h"
#include "base/json.h"

/* `root` is where the install is now; `with` is that of the step `install`. */
bool use_write_files(const char *root, json_object *plan, json_object *with, struct diag *diag);

/* Those that hold Python bindings, as whole paths. */
struct strings use_python_folders(const char *root);

#endif
