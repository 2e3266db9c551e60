/* BOLT counts by instrumentation, which needs no branch counters and so works on any node. */
#ifndef LLBOOT_STEPS_OPTIMIZE_BOLT_H
#define LLBOOT_STEPS_OPTIMIZE_BOLT_H

#include "base/diag.h"

struct bolt {
    const char *tools;  /* the folder of llvm-bolt and merge-fdata */
    const char *plain;  /* the program, linked with its relocations */
    const char *counts; /* a folder, where each run of the instrumented program leaves a file */
};

bool bolt_instrument(const struct bolt *bolt, const char *output, struct diag *diag);
bool bolt_optimize(const struct bolt *bolt, const char *output, struct diag *diag);

#endif
