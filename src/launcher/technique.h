/* A way to save time, or to get past a fault. Each is one file, and knows nothing of the others.
 *
 * A compile goes down a chain of them, which launcher.c lists by phase. A technique may change the
 * unit, hand it on once or several times, or make the object itself. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUE_H
#define LLBOOT_LAUNCHER_TECHNIQUE_H

#include "launcher/launch.h"

/* One run of the compiler. */
struct unit {
    struct strings members; /* the real source files */
    const char *source;     /* the only member, or a file that includes them all */
    const char *object, *depfile;
    const char *header; /* to be precompiled, and read before the source; may be NULL */
    long long memory;   /* its expected peak */

    bool cached;        /* the object came from a cache */
    const char *worker; /* or from this node; may be NULL */
};

struct technique;
/* The rest of the chain. */
typedef const struct technique *const *chain;

struct technique {
    const char *name;
    /* It then runs only where the stage lists it among its techniques, which are in its key. */
    bool changes_bytes;
    /* Either of these may be NULL. */
    struct strings (*flags)(const struct launch *launch); /* to add, also to a link */
    struct outcome (*compile)(struct launch *launch, struct unit *unit, chain next);
};

struct outcome chain_compile(struct launch *launch, struct unit *unit, chain next);
/* For a technique that goes on in another process. */
chain chain_after(const struct technique *technique);

#endif
