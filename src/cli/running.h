/* What the commands that run steps share. */
#ifndef LLBOOT_CLI_RUNNING_H
#define LLBOOT_CLI_RUNNING_H

#include "engine/runner.h"

/* Claims the work directory, and shows the progress; `plain` asks for lines even on a terminal. */
enum exit_code run_in_workdir(struct plan *plan, struct run_request request, bool plain,
                              struct diag *diag);

#endif
