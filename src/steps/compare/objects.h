/* The objects of the stage in the current folder, by names relative to it. */
#ifndef LLBOOT_STEPS_COMPARE_OBJECTS_H
#define LLBOOT_STEPS_COMPARE_OBJECTS_H

#include "base/diag.h"

/* From Ninja, and not from the disk, which may hold objects of projects since dropped. Sorted. */
struct strings objects_of_target(const char *ninja, const char *target);

/* `count` of `objects`, the same every time, taking from every library before any twice. */
struct strings objects_sample(struct strings objects, size_t count);

/* The first of `objects`, as many as it takes to hold `files` source files. */
struct strings objects_holding(struct strings objects, size_t files);

#endif
