/* results.json: lit's own JSON form, with what llboot knows about the run. */
#ifndef LLBOOT_RESULTS_WRITE_H
#define LLBOOT_RESULTS_WRITE_H

#include "results/results.h"

bool results_write(const char *path, const struct results *results, struct diag *diag);

#endif
