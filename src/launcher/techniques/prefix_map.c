/* Keeps the work directory's path out of an object, so that a cache can serve another, and a
 * toolchain is the same wherever it was built. */
#include "launcher/techniques/all.h"

static struct strings flag_for(const struct launch *launch, const char *kind)
{
    return STRINGS(launch->invocation.source
                       ? text_format("-f%s-prefix-map=%s/=", kind, launch->settings.work)
                       : NULL);
}

static struct strings for_macros(const struct launch *launch)
{
    return flag_for(launch, "macro");
}

static struct strings for_debuggers(const struct launch *launch)
{
    return flag_for(launch, "debug");
}

const struct technique prefix_map_technique = {"prefix map", .changes_bytes = true,
                                               .flags = for_macros};
const struct technique debug_prefix_map_technique = {"debug prefix map", .changes_bytes = true,
                                                     .flags = for_debuggers};
