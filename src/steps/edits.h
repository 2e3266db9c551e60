/* Where a work directory keeps people's edits that a build had to undo. Nothing removes them. */
#ifndef LLBOOT_STEPS_EDITS_H
#define LLBOOT_STEPS_EDITS_H

#include "model/layout.h"

/* A name that is this process's own, and sorts by time: 2027-01-31-120000-PID. */
const char *edits_date(void);

#endif
