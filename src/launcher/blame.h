/* Reading a failed compile: whose fault was it? */
#ifndef LLBOOT_LAUNCHER_BLAME_H
#define LLBOOT_LAUNCHER_BLAME_H

#include "os/process.h"

enum failure {
    FAILURE_NONE,
    FAILURE_SOURCE, /* the compiler rejected the code: the only kind to learn from */
    FAILURE_MEMORY, /* it was killed, or could not allocate */
    FAILURE_CRASH,
    FAILURE_MACHINE, /* a full disk, an interrupt, a missing program */
};

enum failure failure_of(const struct outcome *outcome);

/* The members that GCC's or clang's errors point at: the file named, the one that asked for
 * the template, or the root of the include chain. In the order of `members`. */
struct strings blame_members(const char *output, struct strings members);

#endif
