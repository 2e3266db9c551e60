/* Dependency files in make's syntax, as compilers write them and Ninja reads them. */
#ifndef LLBOOT_LAUNCHER_DEPFILE_H
#define LLBOOT_LAUNCHER_DEPFILE_H

#include "base/diag.h"

/* The prerequisites of the first rule. */
struct strings depfile_parse(const char *text);
char *depfile_text(const char *target, struct strings prerequisites);

/* Appends the prerequisites of the file at `path`, but for `except` (may be NULL). */
bool depfile_read(const char *path, const char *except, struct strings *prerequisites,
                  struct diag *diag);

#endif
