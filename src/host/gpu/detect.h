/* The GPUs of this machine, and lists that the environment gives. */
#ifndef LLBOOT_HOST_GPU_DETECT_H
#define LLBOOT_HOST_GPU_DETECT_H

#include "host/gpu/spelling.h"

struct gpu_source {
    struct strings words; /* as they were spelled */
    const char *place;    /* a variable, program or folder; NULL if there was nothing to ask */
};

struct gpu_source gpu_from_environment(enum vendor vendor);
struct gpu_source gpu_from_machine(enum vendor vendor);

/* Whether the environment leaves programs none of that vendor's GPUs. */
bool gpu_all_hidden(enum vendor vendor);

/* The clean names of those words that are GPUs. */
struct strings gpu_names_in(enum vendor vendor, struct gpu_source source);

/* From the kernel's topology of AMD devices below `nodes`. */
struct strings gpu_read_kfd(const char *nodes);

#endif
