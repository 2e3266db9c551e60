/* The GPUs of this machine, and lists that the environment gives. */
#ifndef LLBOOT_HOST_GPU_DETECT_H
#define LLBOOT_HOST_GPU_DETECT_H

#include "host/gpu/spelling.h"

struct gpu_source {
    struct strings words; /* as they were spelled; of a machine, one for each GPU */
    const char *place;    /* a variable, program or folder; NULL if there was nothing to ask */
    struct strings uuids; /* one for each word; "" where it is not known */
    const char *driver;   /* its version; may be NULL */
    const char *failure;  /* what the probe said, if it failed */
};

struct gpu_source gpu_from_environment(enum vendor vendor);
struct gpu_source gpu_from_machine(enum vendor vendor);
/* From the kernel's topology of AMD devices below `nodes`. */
struct gpu_source gpu_read_kfd(const char *nodes);

/* The clean names of those words that are GPUs. */
struct strings gpu_names_in(enum vendor vendor, struct gpu_source source);
/* The same for those that a list such as CUDA_VISIBLE_DEVICES leaves; NULL leaves all. */
struct strings gpu_names_chosen(enum vendor vendor, struct gpu_source machine, const char *list);
/* By this process's environment. */
struct strings gpu_names_visible(enum vendor vendor, struct gpu_source machine);

/* The folders on LD_LIBRARY_PATH that hold a maker's driver. */
struct strings gpu_driver_folders(void);
/* The path by which the loader would find that library; NULL if it would not. */
const char *gpu_find_driver(const char *name);

#endif
