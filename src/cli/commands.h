/* The subcommands. main() prints whatever they leave in `diag`. */
#ifndef LLBOOT_CLI_COMMANDS_H
#define LLBOOT_CLI_COMMANDS_H

#include "cli/arguments.h"
#include "plan/config.h"

typedef enum exit_code command_function(const struct arguments *arguments, struct diag *diag);

command_function command_build, command_fetch, command_plan, command_step;

/* From the flags and the recipe file. */
bool load_config(const struct arguments *arguments, struct config *config, struct diag *diag);

#endif
