/* A stage that is thrown away leaves out the files that it never runs. stages/hook.cmake puts them
 * in batches of their own, and these stay empty until MISSED_PATH says that one was needed. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUES_PRUNE_H
#define LLBOOT_LAUNCHER_TECHNIQUES_PRUNE_H

#include "base/diag.h"

/* These are for a command that runs in the stage's folder. */

bool is_pruned_batch(const char *source);
/* Adds a guard to a link command, with stand-ins for the symbols that its inputs lack. */
bool prune_guard_link(struct strings *argv, struct diag *diag);
/* A link that fails for want of a symbol may have needed what was left out. */
void prune_note_failed_link(const char *output);

#endif
