/* From a plan's criteria to a policy that judge() can use. */
#ifndef LLBOOT_RESULTS_POLICY_H
#define LLBOOT_RESULTS_POLICY_H

#include "model/plan.h"
#include "results/judge.h"

/* Reads the files that they name. `work` is where the results will be stored, or NULL. The facts
 * and what is expected are left for the caller. */
bool policy_load(struct policy *policy, const struct criteria *criteria, const char *work,
                 struct diag *diag);

#endif
