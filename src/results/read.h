/* Reading lit's JSON, its JUnit XML and its logs. All three stream, and add to `results`.
 * Input that is lit's but cut short is no error: it leaves a gap in the results. */
#ifndef LLBOOT_RESULTS_READ_H
#define LLBOOT_RESULTS_READ_H

#include "os/input.h"
#include "results/results.h"

/* Tells the format from the content. False if it is not lit's output at all. */
bool results_read(struct results *results, struct input *input, struct diag *diag);
bool results_read_file(struct results *results, const char *path, struct diag *diag);

/* Each is false, and says nothing, if the input is not lit's. */
bool read_json(struct results *results, struct input *input, struct diag *diag);
bool read_junit(struct results *results, struct input *input);
bool read_log(struct results *results, struct input *input);

#endif
