/* The GPU tests use the CUDA that the install will use, not the one that CMake happened to find. */
#ifndef LLBOOT_LIT_TOOLKIT_H
#define LLBOOT_LIT_TOOLKIT_H

#include "base/diag.h"

/* Amends the settings of offload's suites in the build folder `folder`. A NULL `cuda` undoes that.
 * A CMake variable would not do: changing it would rerun every suite, and CMake keeps the toolkit
 * that it found first. */
bool lit_use_cuda(const char *folder, const char *cuda, struct diag *diag);

#endif
