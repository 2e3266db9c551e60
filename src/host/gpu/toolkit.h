/* Whether the CUDA or ROCm in a folder serves a GPU. It reads files, and starts no program. */
#ifndef LLBOOT_HOST_GPU_TOOLKIT_H
#define LLBOOT_HOST_GPU_TOOLKIT_H

#include "host/gpu/support.h"

struct toolkit {
    enum vendor vendor;
    const char *folder;       /* where clang looks, whatever is there */
    const char *cuda_version; /* NULL for ROCm, and where CUDA's header does not say */
    int bitcode_major;        /* of the LLVM that made ROCm's libraries; 0 if they do not say */
    const char *llvm;         /* the version that is to use it; NULL if that is unknown */
};

/* With no folder named, the vendor's default. */
struct toolkit toolkit_at(enum vendor vendor, const char *named, const char *llvm);

/* Why clang could not build programs for the GPU `name` with it. */
struct toolkit_fault toolkit_build_fault(const struct toolkit *toolkit, const char *name);

/* Why LLVM's offload runtime could not load the programs that it builds. */
struct toolkit_fault toolkit_load_fault(const struct toolkit *toolkit);

#endif
