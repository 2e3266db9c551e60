/* A throwaway stage's clang may have a faster twin beside it, which makes the same objects. The
 * twin is started under clang's name, and is no input of any compile: it may come and go. */
#ifndef LLBOOT_COMPILE_BOOSTED_H
#define LLBOOT_COMPILE_BOOSTED_H

#include "compile/invocation.h"
#include "os/process.h"

/* The start of its name, and of all that is made on the way to it. */
#define BOOSTED_PREFIX "llboot-boosted"

/* The name holds the compiler's identity, so a twin of an older clang is never started. */
const char *boosted_path(const struct invocation *invocation);

/* Runs `command`, through the twin if it starts the invocation's compiler and there is one.
 * Any failure but a rejected source or a kill is believed only from clang itself. */
struct outcome boosted_capture(const struct invocation *invocation, struct command command);

#endif
