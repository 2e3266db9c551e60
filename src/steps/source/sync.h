/* The step `patch`: it makes the tree equal to the source with its patches, by content.
 *
 * Ninja sees only time stamps that are newer, so it cannot be given a folder that people edit,
 * restore and switch. In the tree, a file whose content changes gets the current time, and no
 * other does. */
#ifndef LLBOOT_STEPS_SOURCE_SYNC_H
#define LLBOOT_STEPS_SOURCE_SYNC_H

#include "base/diag.h"

/* Fails if a file of the tree has been changed or removed since the step. */
bool sync_is_intact(const char *work, struct diag *diag);

/* The tree's digest; "" if there is none. */
const char *sync_digest(const char *work);

#endif
