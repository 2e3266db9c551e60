/* Running one component's lit suites, through its own check target.
 *
 * Each result is kept as it arrives, so a run that is killed loses only the tests that were
 * running. Tests that failed then run again, alone. */
#ifndef LLBOOT_STEPS_TEST_SUITE_H
#define LLBOOT_STEPS_TEST_SUITE_H

#include "steps/test/invoke.h"

/* Results fit together only while this stays the same. */
const char *suite_key(const struct lit *lit);

/* For tests that are built. `filter` is a regular expression, or NULL for all. False if lit could
 * not be started; a run that ends early leaves a gap in `results`. */
bool suite_run(struct lit *lit, const char *filter, struct results *results, struct diag *diag);

/* Runs the failures of `results` again, alone. Those that pass get `code_if_passed`: flaky
 * within one run, and a plain pass later, when someone may have mended them. */
void suite_rerun_failures(struct lit *lit, struct results *results, enum lit_code code_if_passed);

#endif
