/* What llboot adds to the settings that CMake wrote for a suite. CMake variables would not do:
 * changing one would rerun every suite, and CMake keeps the toolkit that it found first. */
#ifndef LLBOOT_STEPS_TEST_SITE_H
#define LLBOOT_STEPS_TEST_SITE_H

#include "base/diag.h"
#include "model/plan.h"

/* By stages/lit.yaml. What an earlier call added is taken out. */
bool site_amend(const struct test_run *run, const char *llvm, struct diag *diag);

#endif
