/* One llboot at a time in a work directory, on any file system.
 *
 * On one node that is a lock, which dies with its holder. A network file system may have no locks,
 * or none that other nodes see. There the holder also keeps a lease fresh. */
#ifndef LLBOOT_RUN_LOCK_H
#define LLBOOT_RUN_LOCK_H

#include "base/diag.h"

/* It marks the folder as llboot's, carries the lock, and names the holder. */
#define LOCK_FILE "llboot.lock"

/* Holds the folder until lock_release() or exit, and waits for the orphans of a killed run. */
bool lock_take(const char *work, struct diag *diag);
void lock_release(void);

bool lock_is_on_network(const char *work);

/* "process N on HOST", or NULL if nobody holds it. */
const char *lock_holder(const char *work);

#endif
