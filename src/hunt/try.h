/* What does a change break? */
#ifndef LLBOOT_HUNT_TRY_H
#define LLBOOT_HUNT_TRY_H

#include "hunt/workbench.h"

struct attempt {
    struct sources base;
    struct strings changed;    /* files, below the root of the source */
    struct strings components; /* those that they can reach */

    struct results results; /* of the tests that ran */
    struct strings new_failures, already_failing, flaky;
    size_t ran, unaffected;
};

/* False if the change does not build, or llboot had to stop. */
bool try_change(struct workbench *bench, struct attempt *attempt);

#endif
