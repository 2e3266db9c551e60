/* Making an installed toolchain's drivers work with no flag and no environment variable. */
#ifndef LLBOOT_INSTALL_DRIVERS_H
#define LLBOOT_INSTALL_DRIVERS_H

#include "base/diag.h"
#include "base/json.h"

/* `with` is that of the step `install`. What is written holds wherever `root` is moved. */
bool drivers_set_up(const char *root, json_object *plan, json_object *with, struct diag *diag);

#endif
