/* The install that the last one replaced. It is kept beside the prefix, since programs that run
 * from a network file system die when their libraries are deleted. */
#ifndef LLBOOT_STEPS_PREFIX_PREVIOUS_H
#define LLBOOT_STEPS_PREFIX_PREVIOUS_H

#include "base/diag.h"

const char *previous_path(const char *prefix);
/* `replaced` takes the place of the one that was kept, if it is a toolchain; otherwise it is
 * removed. */
bool previous_keep(const char *prefix, const char *replaced, struct diag *diag);
/* It changes places with the current one, and gets the site's files of that. */
enum exit_code previous_restore(const char *prefix, struct diag *diag);
bool previous_remove(const char *prefix, long long *freed, struct diag *diag);

#endif
