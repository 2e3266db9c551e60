/* Proof that an installed toolchain works: it builds and runs the programs of
 * share/verify/checks.yaml and of the offload table, with an empty environment. */
#ifndef LLBOOT_STEPS_VERIFY_VERIFY_H
#define LLBOOT_STEPS_VERIFY_VERIFY_H

#include "host/gpu/table.h"
#include "results/results.h"

#define BUNDLE_FILE "bundle.json"

/* Each text may be NULL. */
struct verify_extras {
    const char *project;  /* a user's CMake project, to build and test too */
    const char *suite;    /* a folder of self-checking programs */
    const char *bundle;   /* an archive to write, of the offload programs and their libraries */
    const char *work;     /* of the build that installed it */
    long long time_limit; /* for one program of the suite */
    long jobs;
    bool without_table;
};

struct verification {
    /* {"checks": [{"name", "result": ran | compiled | skipped | failed, "detail"}], "offload"} */
    json_object *checks;
    struct offload_table table;
    struct results suite;
    size_t ran_on_gpus;
};

/* False if it could not be done at all. */
bool verify_toolchain(struct verification *found, const char *prefix, struct verify_extras extras,
                      struct diag *diag);
/* The same for the programs of a bundle that has been unpacked. */
bool verify_unpacked_bundle(struct verification *found, const char *folder, struct diag *diag);

#endif
