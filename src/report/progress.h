/* What a person sees while a build runs: the live view on a terminal, plain lines elsewhere, and
 * the same lines in logs/build.log. It also leaves what `status` and `report` show. */
#ifndef LLBOOT_REPORT_PROGRESS_H
#define LLBOOT_REPORT_PROGRESS_H

#include "model/event.h"

/* MEMORY_FILE is this line, then for every few seconds the time and the build's most memory. */
#define MEMORY_HEADER "llboot memory 1"

/* It shows nothing before the first event. The causes of failures go to `diag`. */
struct listener progress_open(const struct plan *plan, bool plain, struct diag *diag);
/* The live view's messages are printed now, so that they stay on the screen. */
void progress_close(struct listener listener);

#endif
