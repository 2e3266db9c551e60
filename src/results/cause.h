/* The first error line of a failed test, in a form that tests with one cause share. */
#ifndef LLBOOT_RESULTS_CAUSE_H
#define LLBOOT_RESULTS_CAUSE_H

#include "results/results.h"

const char *failure_cause(const struct test *test);

#endif
