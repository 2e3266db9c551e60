/* A scratch folder in which the host's compiler is tried. */
#ifndef LLBOOT_DOCTOR_BENCH_H
#define LLBOOT_DOCTOR_BENCH_H

#include "doctor/doctor.h"

struct bench {
    struct doctor *doctor;
    const struct config *config;
    const char *scratch;
    const char *sysroot; /* may be NULL */
};

/* NULL if it builds in the environment that the steps will have; otherwise the error. */
const char *try_program(const struct bench *bench, bool is_cxx, const char *text,
                        struct strings flags);

/* The C library that the last stage is built on, and the optional ones. */
void examine_libraries(const struct bench *host_bench);

#endif
