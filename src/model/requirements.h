/* What llboot and LLVM need of a machine, from stages/requirements.yaml. */
#ifndef LLBOOT_MODEL_REQUIREMENTS_H
#define LLBOOT_MODEL_REQUIREMENTS_H

#include "base/node.h"

/* One entry of a kind, or all of them if `name` is NULL. NULL if there is none. */
const struct node *requirement(const char *kind, const char *name);

#endif
