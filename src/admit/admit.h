/* One budget of memory and job slots for all compiles and links of a build, nested ones too.
 *
 * A reservation is a lock on a small file in this node's shared memory, so it dies with its
 * process. Jobs queue at a gate, and the first in line holds it while it waits: small jobs
 * cannot starve a large one. */
#ifndef LLBOOT_ADMIT_ADMIT_H
#define LLBOOT_ADMIT_ADMIT_H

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

/* Waits until `bytes` fit; a job larger than the budget runs alone. Returns a ticket for
 * admit_release(). A node with no shared memory admits everything at once. */
int admit(const struct budget *budget, long long bytes, const char *name);
void admit_release(int ticket);

/* The jobs that run now, the oldest first. The caller frees the items. */
struct reservations admit_list(const struct budget *budget);

#endif
