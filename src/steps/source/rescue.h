/* Edits that someone made in the tree, saved as a patch before they are undone. */
#ifndef LLBOOT_STEPS_SOURCE_RESCUE_H
#define LLBOOT_STEPS_SOURCE_RESCUE_H

#include "steps/source/patch.h"

/* `now` is what the tree holds. */
bool rescue_edits(const struct patched *wanted, const struct index *now, struct strings edited,
                  struct diag *diag);

#endif
