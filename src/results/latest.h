/* A work directory's results.json, which must never pass for newer than it is, and which may be
 * the baseline of the very build that replaces it. */
#ifndef LLBOOT_RESULTS_LATEST_H
#define LLBOOT_RESULTS_LATEST_H

#include "model/layout.h"
#include "results/results.h"

bool latest_store(const char *work, const struct results *results, bool passed, struct diag *diag);
/* Marks them as incomplete and drops their verdict, since `step` is about to change what they were
 * the results of. */
bool latest_retire(const char *work, const char *step, struct diag *diag);

/* Whether `path` is this work directory's results.json. */
bool latest_is_at(const char *work, const char *path);
/* The file that is meant when that is named as the baseline. */
const char *latest_baseline(const char *work);

#endif
