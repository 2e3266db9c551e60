/* results.json: lit's own JSON form, with what llboot knows about the run. */
#ifndef LLBOOT_RESULTS_WRITE_H
#define LLBOOT_RESULTS_WRITE_H

#include "results/results.h"

#define RESULTS_FILE "results.json"
/* What the build made of them; absent if it ran no tests. */
#define VERDICT_FILE "verdict.json"

bool results_write(const char *path, const struct results *results, struct diag *diag);

#endif
