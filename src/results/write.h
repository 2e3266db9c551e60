/* results.json: lit's own JSON form, with what llboot knows about the run. */
#ifndef LLBOOT_RESULTS_WRITE_H
#define LLBOOT_RESULTS_WRITE_H

#include "base/json.h"
#include "results/results.h"

#define RESULTS_FILE "results.json"

/* `verdict` may be NULL. */
bool results_write(const char *path, const struct results *results, json_object *verdict,
                   struct diag *diag);

/* The verdict that was written with the results, without reading the tests; NULL if none. */
json_object *results_judged(const char *path);

#endif
