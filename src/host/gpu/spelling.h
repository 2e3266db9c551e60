/* GPU names as EasyBuild, Spack, CMake, PyTorch and the vendors' tools spell them. */
#ifndef LLBOOT_HOST_GPU_SPELLING_H
#define LLBOOT_HOST_GPU_SPELLING_H

#include "base/diag.h"

enum vendor { VENDOR_NVIDIA, VENDOR_AMD, VENDOR_COUNT };

struct vendor_names {
    const char *maker, *key, *backend, *plugin, *json, *prefix;
    const char *toolkit, *default_toolkit; /* where clang looks if none is named */
    const char *visible_devices;           /* the variable with which a scheduler gives them out */
    const char *driver;                    /* the library that the offload runtime opens */
};
extern const struct vendor_names vendors[VENDOR_COUNT];

/* Appends "sm_80" or "gfx90a:xnack+" to `names`, once. A word that names no GPU, such as
 * nvidia-smi's header, adds nothing. */
bool gpu_read_name(enum vendor vendor, const char *typed, const char *place, struct strings *names,
                   struct diag *diag);

/* Of a clean name. */
enum vendor gpu_vendor_of(const char *name);

/* Without its features: "gfx90a". */
const char *gpu_processor(const char *name);

/* The GPU that runs programs for `name`, as a machine calls it: sm_90 for sm_90a. */
const char *gpu_hardware(const char *name);

#endif
