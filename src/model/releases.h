/* The releases of LLVM that llboot has checksums for: stages/releases.yaml. */
#ifndef LLBOOT_MODEL_RELEASES_H
#define LLBOOT_MODEL_RELEASES_H

#include "base/node.h"

/* From the oldest to the newest. */
struct strings releases_known(void);
/* NULL if it is not known. */
const struct node *release_facts(const char *version);
/* The newest of a series such as 22 or 22.1, or of all if that is NULL. NULL if there is none. */
const char *release_newest(const char *series);
bool version_is_series(const char *version);

#endif
