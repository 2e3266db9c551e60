/* Compiles the groups of a batch to parts, and heals those that fail. */
#ifndef LLBOOT_COMPILE_PARTS_H
#define LLBOOT_COMPILE_PARTS_H

#include "compile/groups.h"
#include "compile/unit.h"

struct batch {
    struct job *job;
    const char *folder; /* of the parts */
    struct groups compiled;
    struct strings objects, prerequisites;
    bool healed;   /* the first guess was wrong */
    bool troubled; /* a split had another cause than the source, so it teaches nothing */
};

/* Adds one part to `batch`, or several if the members clash. False on a real error. */
bool compile_group(struct batch *batch, struct strings members);

/* The same for each group of an empty batch, in a process of its own. The memory budget says how
 * many of them compile at once. */
bool compile_side_by_side(struct batch *batch, struct groups groups);

#endif
