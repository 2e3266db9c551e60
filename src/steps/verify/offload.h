/* Offload programs: building many at once, running each, and telling how it ended. */
#ifndef LLBOOT_STEPS_VERIFY_OFFLOAD_H
#define LLBOOT_STEPS_VERIFY_OFFLOAD_H

#include "engine/fan_out.h"
#include "host/gpu/detect.h"
#include "host/gpu/table.h"
#include "steps/verify/toolchain.h"

/* A cell of the table, a program of a suite, or a check that a bundle repeats. */
struct program {
    struct cell cell;
    const char *name; /* NULL for a cell of the table */
    bool in_suite;
    const char *path;     /* NULL if it was not built */
    const char *argument; /* may be NULL, as may the rest */
    const char *prints;
    const char *check_file; /* its output must match the CHECK lines in there */
    const char *excuse;     /* why a failure to run means only that it is unsupported */
    struct strings environment;
    long long time_limit;
    double seconds;
};

struct programs {
    struct program *items;
    size_t count, capacity;
};

extern const struct field program_fields[];

/* This machine, as those programs meet it. */
struct machine {
    struct gpu_source gpus[VENDOR_COUNT];
    struct strings environment; /* which GPUs are ours, and where their drivers are */
    const char *file_check;     /* may be NULL */
    const char *scratch;
};

/* `libraries` are searched before the drivers' folders, which may hold another libomp. With
 * `always` they are searched even if there are none. */
struct machine machine_here(struct strings libraries, bool always, const char *scratch);
/* NULL if a program for that device can run here. */
const char *machine_lacks(const struct machine *machine, const char *device);

/* Why no program could be built for that device, or loaded on it; NULL if one can. */
const char *offload_fault(const struct toolchain *toolchain, const char *device);
/* The host, and the GPUs that have a runtime. */
struct strings offload_devices(const struct toolchain *toolchain);

struct compile {
    const char *driver, *device;
    struct strings arguments;
    const char *program, *errors; /* one of these is set afterwards */
};

struct compiles {
    struct compile *items;
    size_t count, capacity;
};

struct verify_extras;
bool verify_fan_out(const struct verify_extras *extras, size_t count, piece_of_work *work,
                    const void *context);
bool offload_compile(struct compiles compiles, const struct toolchain *toolchain,
                     const char *scratch, const struct verify_extras *extras, struct diag *diag);

/* Sets the cell's result. A failure's detail starts with its kind: wrong answer, crash, hang, or
 * host fallback. */
void offload_run(struct program *program, const struct machine *machine);

#endif
