/* A finished stage that is thrown away, as an entry of the store. Neither call fails a build. */
#ifndef LLBOOT_STEPS_STAGE_STORED_H
#define LLBOOT_STEPS_STAGE_STORED_H

#include "base/diag.h"
#include "model/plan.h"

/* `key` and `result` are those of its last step. */
void stage_into_store(const struct plan *plan, const struct stage *stage, const char *key,
                      const char *result, struct diag *diag);
/* Returns that result, or NULL if the stage must be built. */
const char *stage_from_store(const struct plan *plan, const struct stage *stage, const char *key,
                             struct diag *diag);

#endif
