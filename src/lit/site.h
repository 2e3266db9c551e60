/* What llboot adds to the settings that CMake wrote for a suite. CMake variables would not do:
 * changing one would rerun every suite, and CMake keeps the toolkit that it found first. */
#ifndef LLBOOT_LIT_SITE_H
#define LLBOOT_LIT_SITE_H

#include "base/diag.h"
#include "base/json.h"

/* `run` is one of the plan's test runs. What an earlier call added is taken out. */
bool site_amend(json_object *run, const char *llvm, struct diag *diag);

#endif
