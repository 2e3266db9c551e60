/* The search for the first bad one among commits or patches. It builds nothing and reads no file.
 */
#ifndef LLBOOT_HUNT_SEARCH_H
#define LLBOOT_HUNT_SEARCH_H

#include "base/text.h"

enum finding { UNTRIED, GOOD, BAD, UNBUILDABLE };

struct suspect {
    const char *id;
    LIST_OF(size_t) parents; /* those among the suspects, each of which comes later in the list */
    bool harmless;           /* it should not have changed the tests */
    enum finding finding;
};

/* The first is the bad end, and all others lie between it and the good one. */
struct suspects {
    struct suspect *items;
    size_t count, capacity;
};

/* The one to try next; NULL when no other would tell more. */
struct suspect *search_next(struct suspects suspects);
/* The ids of those that can still be the first bad one. */
struct strings search_candidates(struct suspects suspects);

#endif
