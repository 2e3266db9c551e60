/* What an install's binaries need of the machine that runs them. */
#ifndef LLBOOT_STEPS_INSTALL_NEEDS_H
#define LLBOOT_STEPS_INSTALL_NEEDS_H

#include "base/diag.h"
#include "base/json.h"

/* The level, such as x86-64-v3, that covers what the last stage's flags let this compiler use; NULL
 * if it does not answer. Other CPUs have only their names. */
const char *needs_cpu(json_object *manifest, const char *compiler);

/* {"glibc", "glibcxx", "cpu", "libraries": [], "run_paths": []}; NULL if a file cannot be read. */
json_object *needs_of(const char *prefix, json_object *manifest, struct diag *diag);

#endif
