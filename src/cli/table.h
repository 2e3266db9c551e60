/* Every command, with its own flags. */
#ifndef LLBOOT_CLI_TABLE_H
#define LLBOOT_CLI_TABLE_H

#include "cli/arguments.h"

#define EXIT_CODES_TEXT "0 fine, 1 the work failed, 2 bad usage or input, 3 a check said no."

/* Ends with a NULL name. */
extern const struct subcommand subcommands[];

#endif
