/* Which commit, or which of the user's patches, broke these tests? */
#ifndef LLBOOT_HUNT_BISECT_H
#define LLBOOT_HUNT_BISECT_H

#include "hunt/workbench.h"

struct bisection {
    const char *repository, *good, *bad; /* whole hashes; all NULL for patches */
    struct strings tests, components;
    const char *script; /* in the place of tests; may be NULL */

    struct strings candidates; /* one, unless some between them do not build */
    struct strings unbuildable;
    size_t builds;
};

/* What it finds is kept as it goes, so the same call goes on after a kill. */
enum exit_code bisect(struct workbench *bench, struct bisection *bisection);

#endif
