/* `llboot clean`. */
#ifndef LLBOOT_STEPS_CLEAN_H
#define LLBOOT_STEPS_CLEAN_H

#include "base/diag.h"

/* Removes what llboot put in a claimed work directory, and then the folder if that empties it. */
bool workdir_clean(const char *work, bool only_headers, long long *freed, struct diag *diag);

#endif
