/* Proof that an installed toolchain works: it builds and runs the programs of
 * offload/checks.yaml, with an empty environment. */
#ifndef LLBOOT_VERIFY_VERIFY_H
#define LLBOOT_VERIFY_VERIFY_H

#include "base/diag.h"
#include "base/json.h"

/* {"checks": [{"name", "result": ran | compiled | skipped | failed, "detail"}]}.
 * NULL if there is no toolchain to check, or no room to do it. */
json_object *verify_toolchain(const char *prefix, struct diag *diag);

#endif
