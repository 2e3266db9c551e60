/* Whether the CUDA or ROCm in a folder serves a GPU. It reads files, and starts no program. */
#ifndef LLBOOT_GPU_TOOLKIT_H
#define LLBOOT_GPU_TOOLKIT_H

#include "gpu/support.h"

/* Why clang could not build programs for the GPU `name` with it. */
struct toolkit_fault toolkit_build_fault(const char *folder, const char *name);

/* Why this LLVM's offload runtime could not load the programs that it builds. */
struct toolkit_fault toolkit_load_fault(enum vendor vendor, const char *folder, const char *llvm);

#endif
