/* Compiling on another node, through distcc. The file is preprocessed here. Its last line is an
 * order: which compiler, by content, with which flags, and the key that only this user can read. */
#ifndef LLBOOT_COMPILE_REMOTE_H
#define LLBOOT_COMPILE_REMOTE_H

#include "compile/unit.h"

/* The one command that a worker's distccd runs; it is llboot under another name. */
#define REMOTE_NAME "llboot-remote"
#define ORDER_MARK "\n// llboot order: "
/* The last line of the output: how the compiler ended, or why it was not started. */
#define RECEIPT_MARK "llboot receipt: "

/* Whether such compiles go to workers, whenever one is free. */
bool remote_applies(const struct job *job);

/* False if the unit must be compiled here: no worker is free, or it did not deliver. */
bool remote_compile(struct job *job, struct unit *unit, struct outcome *outcome);

/* Makes the build's key, unless it has one. */
bool remote_key_make(const char *work, struct diag *diag);
/* NULL if it cannot be read. */
const char *remote_key(const char *work);

#endif
