/* What `judge` and `test` share: a verdict in the form that the flags ask for. */
#ifndef LLBOOT_CLI_JUDGING_H
#define LLBOOT_CLI_JUDGING_H

#include "cli/arguments.h"
#include "results/judge.h"

/* NULL if the flags ask for more than one. */
const char *judging_format(const struct arguments *arguments, struct diag *diag);

enum exit_code judging_print(const struct arguments *arguments, const struct verdict *verdict,
                             const struct results *results, struct diag *diag);

#endif
