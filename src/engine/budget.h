/* One budget of memory and job slots for all compiles, links and tests of a build.
 *
 * A reservation is a lock on a small file in this node's shared memory, so it dies with its
 * process. Processes queue at a gate, and the first in line holds it while it waits: small ones
 * cannot starve a large one. */
#ifndef LLBOOT_ENGINE_BUDGET_H
#define LLBOOT_ENGINE_BUDGET_H

#include "base/text.h"

struct budget {
    const char *work; /* builds in one work directory share a budget */
    long jobs;
    long long memory;   /* bytes */
    const char *ledger; /* NULL, or the name of a budget apart from the build's */
};

struct reservation {
    long long bytes;
    double since; /* on clock_seconds() */
    char name[112];
};

struct reservations {
    struct reservation *items;
    size_t count, capacity;
};

/* Waits until `bytes` fit; a command larger than the budget runs alone. Returns a ticket for
 * budget_release(). A node with no shared memory admits everything at once. */
int budget_reserve(const struct budget *budget, long long bytes, const char *name);
/* Waits until nothing else runs, and takes every slot. */
int budget_reserve_all(const struct budget *budget, const char *name);
void budget_release(int ticket);

/* The commands that run now, the oldest first. The caller frees the items. */
struct reservations budget_holders(const struct budget *budget);

#endif
