/* Chooses a header to precompile for a unit. It gets one only if it includes every header in it
 * anyway, before any macro of its own, and no #if can tell the difference. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUES_PCH_H
#define LLBOOT_LAUNCHER_TECHNIQUES_PCH_H

#include "launcher/invocation.h"

/* Equal for compiles that can share one: CMake's flags, apart from the include folders. */
const char *pch_family(const struct invocation *invocation);
/* The sets of headers that the step `headers` has chosen for them. */
const char *pch_sets_path(const char *stage, const char *family);

#endif
