/* Keeps the work directory's path out of an object, so that a cache can serve another. */
#include "launcher/techniques/all.h"

static struct strings flags_for(const struct launch *launch)
{
    return STRINGS(launch->invocation.source
                       ? text_format("-fmacro-prefix-map=%s/=", launch->settings.work)
                       : NULL);
}

const struct technique prefix_map_technique = {"prefix map", .changes_bytes = true,
                                               .flags = flags_for};
