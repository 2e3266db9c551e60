/* A throwaway stage's clang may have a faster copy beside it, which BOLT has laid out anew and
 * which makes the same objects. It is started under clang's name, and may come and go. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUES_BOOST_H
#define LLBOOT_LAUNCHER_TECHNIQUES_BOOST_H

#include "launcher/invocation.h"

/* The start of its name, and of all that is made on the way to it. */
#define BOOSTED_PREFIX "llboot-boosted"

/* The name holds the compiler's identity, so the copy of an older clang is never started. */
const char *boosted_path(const struct invocation *invocation);

#endif
