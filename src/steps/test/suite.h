/* Running one component's lit suites, through its own check target.
 *
 * The tests run in slices. A finished slice is kept, so a run that is killed loses one slice at
 * most. Tests that failed then run again, alone. */
#ifndef LLBOOT_STEPS_TEST_SUITE_H
#define LLBOOT_STEPS_TEST_SUITE_H

#include "steps/test/invoke.h"

/* `filter` is a regular expression, or NULL for all tests. False if the tests could not be built
 * or started; a run that ends early leaves a gap in `results`. */
bool suite_run(struct lit *lit, const char *filter, struct results *results, struct diag *diag);

/* Runs the failures of `results` again, alone. Those that pass get `code_if_passed`: flaky
 * within one run, and a plain pass later, when someone may have mended them. */
void suite_rerun_failures(struct lit *lit, struct results *results, enum lit_code code_if_passed);

#endif
