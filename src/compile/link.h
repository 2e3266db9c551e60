/* A link, inside the memory budget, with a record of the files that the linker read. */
#ifndef LLBOOT_COMPILE_LINK_H
#define LLBOOT_COMPILE_LINK_H

#include "compile/unit.h"

struct outcome link_program(struct job *job, struct strings argv);

/* The whole paths that any link in this build folder has read. */
struct strings link_inputs(const char *build);

#endif
