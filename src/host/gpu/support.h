/* Which GPUs a version of LLVM serves, from offload/architectures.yaml. */
#ifndef LLBOOT_HOST_GPU_SUPPORT_H
#define LLBOOT_HOST_GPU_SUPPORT_H

#include "host/gpu/spelling.h"

struct gpu_need {
    int llvm;     /* major version */
    bool runtime; /* OpenMP's device runtime too, and not only the compiler */
};

struct strings gpu_supported(enum vendor vendor, struct gpu_need need);

/* The target that this version builds the vendor's device runtimes for. */
const char *gpu_triple(enum vendor vendor, const char *llvm);
/* The version of AMD's code objects, and of the first ROCm that has it; empty if `llvm` is NULL. */
struct strings gpu_rocm_abi(const char *llvm);

/* What keeps a CUDA or ROCm from serving a GPU, and what to use in its place. */
struct toolkit_fault {
    const char *problem, *remedy; /* NULL if nothing does */
};
/* By CUDA's version alone. The folder is for the message, since a machine often has several. */
struct toolkit_fault gpu_cuda_build_fault(const char *name, const char *cuda, const char *folder);
struct toolkit_fault gpu_cuda_load_fault(const char *cuda, const char *folder, const char *llvm);

struct toolkit_fault gpu_cuda_driver_fault(const char *cuda, const char *folder,
                                           const char *driver);

/* False if the GPU is not served, with a message of that severity which says what would be. */
bool gpu_check(enum vendor vendor, const char *name, struct gpu_need need, enum severity severity,
               const char *place, struct diag *diag);

/* The component whose suites hold the GPU tests. */
const char *gpu_tests_component(const char *llvm);

#endif
