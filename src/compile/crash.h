/* The files that reproduce a compiler's crash. */
#ifndef LLBOOT_COMPILE_CRASH_H
#define LLBOOT_COMPILE_CRASH_H

#include "compile/unit.h"

/* Writes the preprocessed source, and a script that compiles it, to the work directory's crash
 * folder. clang writes its own, so this is for GCC. */
void crash_keep_reproducer(struct job *job, const char *source, long long expected_memory);

#endif
