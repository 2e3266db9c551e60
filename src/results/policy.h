/* A policy as a plan holds it, and from there to one that judge() can use. */
#ifndef LLBOOT_RESULTS_POLICY_H
#define LLBOOT_RESULTS_POLICY_H

#include "base/json.h"
#include "recipe/recipe.h"
#include "results/judge.h"

/* Sets or replaces max_failed, known, ignore, ignore_timeouts and baseline, where `recipe` has
 * them. */
void policy_describe(json_object *description, const struct recipe *recipe);

/* Reads the files that it names. It may also have shipped_known, a data file. `work` is where the
 * results will be stored, or NULL. The facts are left for the caller. */
bool policy_load(struct policy *policy, json_object *description, const char *work,
                 struct diag *diag);

#endif
