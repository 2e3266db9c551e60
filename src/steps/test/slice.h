/* A slice: every Nth test of a component, for one of several Slurm jobs. One that ran to its end
 * is kept until all have. */
#ifndef LLBOOT_STEPS_TEST_SLICE_H
#define LLBOOT_STEPS_TEST_SLICE_H

#include "steps/test/invoke.h"

struct slices {
    size_t count, tests;
    const char *folder;
};

/* For the `total` tests of `lit`, as they are built now. */
struct slices slices_of(const struct lit *lit);

/* Numbers start at 1. */
size_t slice_tests(const struct slices *slices, size_t number);
struct results slice_run(struct lit *lit, const struct slices *slices, size_t number);
/* Keeps it if it is whole. One that cannot be kept or read runs again. */
void slice_keep(const struct slices *slices, size_t number, const struct results *slice);
bool slice_load(const struct slices *slices, size_t number, struct results *slice);

void slice_add_to(struct results *results, const struct results *slice);

#endif
