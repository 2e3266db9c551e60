/* What to show of a failed step's log. */
#ifndef LLBOOT_ENGINE_EXPLAIN_H
#define LLBOOT_ENGINE_EXPLAIN_H

#include "base/diag.h"

/* The first real error with a few lines around it, or else the end of the log. */
const char *explain_excerpt(const char *log);

/* Adds the cause and remedy of the first signature in stages/signatures.yaml that `log` has. */
void explain_cause(const char *log, struct diag *diag);

/* The cause, if `log` (may be NULL) shows a race that a second try gets past; else NULL. */
const char *explain_race(const char *log);

/* Names those of these folders whose file system is nearly full: a log on it may not say so. */
void explain_full_disks(struct strings folders, struct diag *diag);

/* Whether `log` (may be NULL) shows a fault of this machine, such as a full disk. */
bool explain_is_the_machines(const char *log);

#endif
