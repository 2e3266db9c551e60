/* Asking Ninja for the commands of a build. */
#ifndef LLBOOT_STEPS_STAGE_NINJA_H
#define LLBOOT_STEPS_STAGE_NINJA_H

#include "os/process.h"

/* As shell commands, in the order in which they would run. With `alone`, only the target's own. */
struct strings ninja_commands(const char *ninja, const char *build, const char *target, bool alone);

/* The first program in one of those, with the folder that it runs in, if it names one. `is_all`,
 * which may be NULL, says whether it does nothing else. It has no argv if it is not that simple. */
struct command ninja_command_parse(const char *line, bool *is_all);

/* What the launcher is given in such a line; nothing if it is not started. */
struct strings ninja_launched(const char *line);

/* What Ninja prints if all is up to date. */
#define NINJA_IS_IDLE "ninja: no work to do."

#endif
