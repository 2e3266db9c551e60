/* Proof that an installed toolchain works: it builds and runs the programs of
 * share/verify/checks.yaml, with an empty environment. */
#ifndef LLBOOT_STEPS_VERIFY_VERIFY_H
#define LLBOOT_STEPS_VERIFY_VERIFY_H

#include "base/diag.h"
#include "base/json.h"

/* Each may be NULL. */
struct verify_extras {
    const char *project; /* a user's CMake project, to build and test too */
    const char *bundle;  /* an archive to write, of the offload programs and their libraries */
    const char *work;    /* of the build that installed it */
};

/* {"checks": [{"name", "result": ran | compiled | skipped | failed, "detail"}]}.
 * NULL if there is no room to do it. */
json_object *verify_toolchain(const char *prefix, struct verify_extras extras, struct diag *diag);

#endif
