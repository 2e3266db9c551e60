/* Which headers a file includes, worked out from its text and its -I flags. */
#ifndef LLBOOT_LAUNCHER_INCLUDES_H
#define LLBOOT_LAUNCHER_INCLUDES_H

#include "base/map.h"
#include "launcher/directives.h"

struct header {
    const char *path; /* or "<vector>", for one of the C++ library's */
    size_t id;        /* counts from 0 */
    struct directives directives;
    long long size, time;
    unsigned long visit;
};

struct headers {
    struct header **items;
    size_t count, capacity;
};

/* Every file that was read so far. All zeros is an empty one. */
struct header_cache {
    struct map by_path, searches;
    struct map hidden; /* files that count as missing */
    struct headers all;
    unsigned long visits;
};

/* A set of include folders. */
struct search;
struct search *search_for(struct header_cache *cache, struct strings flags);

struct header *header_at(struct header_cache *cache, const char *path);
/* NULL for what the system provides, other than the C++ library, or what is not generated yet. */
struct header *header_included(struct search *search, const struct header *includer,
                               const struct include *include);

/* The guarded headers that `files` include before any macro or code of their own, directly or
 * through such a header, in order. Only these can be moved to the front. */
struct headers headers_leading(struct search *search, struct headers files);
/* `files` and all that they could include, under any condition. */
struct headers headers_reachable(struct search *search, struct headers files);

/* Whether reading `early` before the rest of `all` could change what an #if sees. */
bool headers_order_matters(struct search *search, struct headers early, struct headers all);

#endif
