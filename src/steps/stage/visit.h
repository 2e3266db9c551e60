/* Whatever runs CMake or Ninja in a stage does so between these two calls. A visit that never
 * ended may have been cut by a loss of power, so the next one checks what it wrote. */
#ifndef LLBOOT_STEPS_STAGE_VISIT_H
#define LLBOOT_STEPS_STAGE_VISIT_H

#include "base/diag.h"

bool visit_begin(const char *stage, const char *tree, struct diag *diag);
/* Records what was read from outside, and waits until what was written is on the disk. */
bool visit_end(const char *stage, const char *tree, struct diag *diag);

/* Makes good a visit that never ended, if there is one. */
bool visit_recover(const char *stage, const char *tree, struct diag *diag);

#endif
