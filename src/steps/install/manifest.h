/* What an install says about itself. */
#ifndef LLBOOT_STEPS_INSTALL_MANIFEST_H
#define LLBOOT_STEPS_INSTALL_MANIFEST_H

#include "base/diag.h"
#include "model/plan.h"

/* Describes the finished install at `root`. */
bool manifest_write(const char *root, const struct plan *plan, struct diag *diag);

#endif
