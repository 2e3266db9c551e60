/* The step `fetch`: from the first origin that works to a checked archive, and the list of its
 * files. */
#ifndef LLBOOT_STEPS_SOURCE_FETCH_H
#define LLBOOT_STEPS_SOURCE_FETCH_H

#include "steps/action.h"

/* Makes sure of UNPACKED_FOLDER, for files that the tree no longer holds. */
bool fetch_unpacked(const struct plan *plan, struct diag *diag);

#endif
