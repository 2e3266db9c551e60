/* One llboot at a time in a folder, on any file system.
 *
 * On one node that is a lock, which dies with its holder. A network file system may have no locks,
 * or none that other nodes see. There the holder also keeps a lease fresh. */
#ifndef LLBOOT_ENGINE_LOCK_H
#define LLBOOT_ENGINE_LOCK_H

#include "base/diag.h"
#include "model/layout.h"

/* Holds the folder until lock_release() or exit, and waits for the orphans of a killed run. */
bool lock_take(const char *work, struct diag *diag);
/* The same for a prefix, through a folder beside it that is there only meanwhile. A step shares the
 * lock of the build that started it. */
bool lock_take_prefix(const char *prefix, struct diag *diag);
/* In a child that was forked, so that the locks still die with their holder. */
void lock_disown(void);
/* Releases both. */
void lock_release(void);

/* The name of one of llboot's hidden files beside a prefix. A link to a prefix stays a link. */
const char *beside_prefix(const char *prefix, const char *what);

bool lock_is_on_network(const char *work);

/* "process N on HOST", or NULL if nobody holds it. */
const char *lock_holder(const char *work);

#endif
