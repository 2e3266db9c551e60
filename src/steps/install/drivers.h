/* Making an installed toolchain's drivers work with no flag and no environment variable. */
#ifndef LLBOOT_STEPS_INSTALL_DRIVERS_H
#define LLBOOT_STEPS_INSTALL_DRIVERS_H

#include "base/diag.h"
#include "model/plan.h"

/* By stages/drivers.yaml. What is written holds wherever `root` is moved. */
bool drivers_set_up(const char *root, const struct plan *plan, struct diag *diag);

/* Every word that the `when` of such a rule can ask for, beside the components. */
#define DRIVERS_OWN_WORD "installed-clang"

#endif
