/* The steps test.COMPONENT and verdict. */
#ifndef LLBOOT_LIT_STEPS_H
#define LLBOOT_LIT_STEPS_H

#include "base/json.h"
#include "results/judge.h"

/* Failed tests are no failure of this step. It says no only if the run is incomplete. */
enum exit_code step_test(json_object *plan, json_object *with, struct diag *diag);
enum exit_code step_verdict(json_object *plan, json_object *with, struct diag *diag);

/* Empty results with the facts of this plan and this machine. */
struct results results_for(json_object *plan);
/* Leaves a gap unless one of the tests from number `first` on has run. */
void results_require_a_test(struct results *results, size_t first, const char *component);
/* Adds the stored results of these components; those that have none leave a gap. */
void results_gather(json_object *plan, struct strings components, struct results *results,
                    struct diag *diag);
/* The lit suites that must report when these components are tested. */
struct strings expected_suites(json_object *plan, struct strings components);

#endif
