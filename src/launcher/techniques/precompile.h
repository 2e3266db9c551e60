/* Precompiles a unit's header, unless that is done. NAME.h gets NAME.pch and NAME.d beside it, or
 * else NAME.failed if the compiler rejects it. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUES_PRECOMPILE_H
#define LLBOOT_LAUNCHER_TECHNIQUES_PRECOMPILE_H

#include "launcher/launch.h"

/* Makes STEM.pch from `header`, or waits for another process that does. */
struct outcome precompile(struct launch *launch, const char *header, const char *stem,
                          long long expected_memory);

#endif
