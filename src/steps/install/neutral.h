/* An install as it is packed and compared: without what tells where, and in which run, it was
 * built. */
#ifndef LLBOOT_STEPS_INSTALL_NEUTRAL_H
#define LLBOOT_STEPS_INSTALL_NEUTRAL_H

#include "base/json.h"
#include "base/map.h"

struct neutral {
    struct strings files; /* the toolchain's own, with the manifest */
    struct map texts;     /* for some of those, what stands in their place */
    json_object *run;     /* what was taken out */
};

/* `manifest` is left as it is. */
struct neutral neutral_of(const char *prefix, json_object *manifest);

#endif
