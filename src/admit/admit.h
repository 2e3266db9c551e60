/* One budget of memory and job slots for all compiles and links of a build, nested ones too.
 *
 * A reservation is a lock on a small file in this node's shared memory, so it dies with its
 * process. Jobs queue at a gate, and the first in line holds it while it waits: small jobs
 * cannot starve a large one. */
#ifndef LLBOOT_ADMIT_ADMIT_H
#define LLBOOT_ADMIT_ADMIT_H

struct budget {
    const char *work; /* builds in one work directory share a budget */
    long jobs;
    long long memory; /* bytes */
};

/* Waits until `bytes` fit; a job larger than the budget runs alone. Returns a ticket for
 * admit_release(). A node with no shared memory admits everything at once. */
int admit(const struct budget *budget, long long bytes);
void admit_release(int ticket);

/* Removes the file, once no job of this build runs. */
void admit_forget(const char *work);

#endif
