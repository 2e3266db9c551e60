/* Compiling one of CMake's unity files. LLVM's files clash when they are simply joined, so a
 * batch that fails is split until its parts compile, and the parts are linked into one object. */
#ifndef LLBOOT_COMPILE_BATCH_H
#define LLBOOT_COMPILE_BATCH_H

#include "compile/unit.h"

bool batch_is_unity_file(const char *source);
struct strings batch_members(const char *unity_file);

/* Returns the exit status for Ninja. A failure is that of one real file, compiled alone. */
int batch_compile(struct job *job);

/* Joins the objects of a batch's parts. */
struct strings batch_join_command(const char *compiler, struct strings parts, const char *object);

#endif
