/* When a stage has left out a part that it then needs, its last step runs again and builds all that
 * it left out. See launcher/techniques/prune.h. */
#ifndef LLBOOT_STEPS_STAGE_PRUNED_H
#define LLBOOT_STEPS_STAGE_PRUNED_H

#include "model/plan.h"

/* What the programs of all stages have missed so far, a line each time. */
const char *pruned_misses(const struct plan *plan);
/* Why the stage must be completed; NULL if it need not be. */
const char *pruned_outdated(const struct stage *stage);
/* When the stage's programs are there, built or from the store, with this result. */
bool pruned_conclude(const struct stage *stage, const char *result, struct diag *diag);

#endif
