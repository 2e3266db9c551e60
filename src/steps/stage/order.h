/* Ninja knows no command's time. Among those that are ready, 1.11 starts the first in build.ninja,
 * and later versions do so where as many commands follow each. */
#ifndef LLBOOT_STEPS_STAGE_ORDER_H
#define LLBOOT_STEPS_STAGE_ORDER_H

#include "model/plan.h"

/* Sorts the stage's build.ninja, so that the longest paths start first. */
bool order_by_longest_path(const struct plan *plan, const struct stage *stage, struct diag *diag);

#endif
