/* What an install's binaries need of the machine that runs them, read from them. */
#ifndef LLBOOT_STEPS_INSTALL_NEEDS_H
#define LLBOOT_STEPS_INSTALL_NEEDS_H

#include "base/diag.h"
#include "base/json.h"

/* Of the files with these `names`: {"glibc", "glibcxx", "cpu", "libraries": [], "run_paths": []};
 * NULL if they cannot be read. */
json_object *needs_of(const char *prefix, struct strings names, struct diag *diag);

#endif
