/* A step's key, and whether the step must run.
 *
 * The key is a digest of the kind's version, the step's inputs by content, and the results of the
 * steps that it needs. A step's result is its key, unless its kind says what it has made. So a step
 * that ran again to the same end causes no more work, and a key means the same in any work
 * directory. */
#ifndef LLBOOT_ENGINE_KEYS_H
#define LLBOOT_ENGINE_KEYS_H

#include "engine/journal.h"
#include "model/plan.h"

/* Looks at what no key covers, such as whether the prefix is still whole. NULL if all is well. */
typedef const char *step_probe(const struct plan *plan, const struct step *step);

/* The entry that would start the step now. */
struct journal_entry step_start_entry(const struct plan *plan, const struct step *step,
                                      const struct journal *journal);

/* NULL if the step is finished and nothing has changed since; "" if it never ran. It takes the
 * steps before it as they are. */
const char *step_reason_to_run(const struct plan *plan, const struct step *step,
                               const struct journal *journal, step_probe *probe);

/* For each of the first `count` steps: the same, or else that one which it needs must run. */
const char **plan_reasons_to_run(const struct plan *plan, size_t count,
                                 const struct journal *journal, step_probe *probe);

#endif
