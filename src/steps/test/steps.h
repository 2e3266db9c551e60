/* The steps test.COMPONENT and verdict. */
#ifndef LLBOOT_STEPS_TEST_STEPS_H
#define LLBOOT_STEPS_TEST_STEPS_H

#include "model/plan.h"
#include "results/judge.h"

/* Empty results with the facts of this plan and this machine. */
struct results results_for(const struct plan *plan);
/* Leaves a gap unless one of the tests from number `first` on has run. */
void results_require_a_test(struct results *results, size_t first, const char *component);
/* Adds the stored results of these components; those that have none leave a gap. */
void results_gather(const struct plan *plan, struct strings components, struct results *results,
                    struct diag *diag);
/* The lit suites that must report when these components are tested. */
struct strings expected_suites(const struct plan *plan, struct strings components);

/* A mistake in a list of known failures shows before the build. `place` is the baseline's. */
bool verdict_check_criteria(struct plan *plan, const char *place, struct diag *diag);

#endif
