/* Which sets of headers are worth precompiling. */
#ifndef LLBOOT_STEPS_STAGE_HEADER_SETS_H
#define LLBOOT_STEPS_STAGE_HEADER_SETS_H

#include "launcher/includes.h"

struct consumer {
    const char *folder;     /* neighbours tend to include the same */
    struct headers leading; /* what it could take from a precompiled header */
};

struct header_set {
    struct headers headers; /* in the order of one of its consumers */
    size_t consumer;        /* that one */
    long long cost;         /* of parsing them */
};

struct header_sets {
    struct header_set *items;
    size_t count, capacity;
};

/* `costs` has an entry for each header's id. A consumer takes the costliest set that it wholly
 * includes; a set is chosen while it saves more than it costs to make. Costliest first. */
struct header_sets choose_sets(const struct consumer *consumers, size_t count,
                               const long long *costs, size_t header_count);

#endif
