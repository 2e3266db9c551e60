/* A link, inside the memory budget, with a record of the files that the linker read. */
#ifndef LLBOOT_LAUNCHER_LINK_H
#define LLBOOT_LAUNCHER_LINK_H

#include "launcher/launch.h"

/* If build.ninja starts so, Ninja looks whether a link has changed its output's time. */
#define RESTAT_LINE "RESTAT = 1\n"

struct outcome link_program(struct launch *launch);

/* The whole paths that any link in this build folder has read. */
struct strings link_inputs(const char *build);

#endif
