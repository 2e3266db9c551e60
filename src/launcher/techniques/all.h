/* All techniques, for the chain in launcher.c. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUES_ALL_H
#define LLBOOT_LAUNCHER_TECHNIQUES_ALL_H

#include "launcher/technique.h"

extern const struct technique shortcuts_technique, prefix_map_technique, debug_prefix_map_technique,
    prune_technique, batch_technique, record_technique, pch_technique, local_pch_technique,
    crash_technique, memory_technique, ccache_technique, distcc_technique, boost_technique,
    precompile_technique;

#endif
