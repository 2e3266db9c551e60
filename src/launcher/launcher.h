/* llboot-cc: CMake starts every compile and link through it. */
#ifndef LLBOOT_LAUNCHER_LAUNCHER_H
#define LLBOOT_LAUNCHER_LAUNCHER_H

#include "base/text.h"

/* `argv` is the compiler and its arguments. Returns the exit status. */
int launcher_main(const char *work, struct strings argv);

#endif
