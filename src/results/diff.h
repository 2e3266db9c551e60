/* What changed between two results. Tests are matched by test_key(). */
#ifndef LLBOOT_RESULTS_DIFF_H
#define LLBOOT_RESULTS_DIFF_H

#include "results/results.h"

/* Each holds the names of tests. */
struct difference {
    struct strings new_failures, fixed, vanished, unsupported;
    /* A log counts the tests that passed without naming them, so some cannot be followed. */
    bool partial;
};

struct difference results_diff(const struct results *old, const struct results *new);

#endif
