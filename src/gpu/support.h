/* Which GPUs a version of LLVM serves, from offload/architectures.yaml. */
#ifndef LLBOOT_GPU_SUPPORT_H
#define LLBOOT_GPU_SUPPORT_H

#include "gpu/spelling.h"

struct gpu_need {
    int llvm;     /* major version */
    bool runtime; /* OpenMP's device runtime too, and not only the compiler */
};

struct strings gpu_supported(enum vendor vendor, struct gpu_need need);

/* False if the GPU is not served, with a message of that severity which says what would be. */
bool gpu_check(enum vendor vendor, const char *name, struct gpu_need need, enum severity severity,
               const char *place, struct diag *diag);

#endif
