/* All descendants of this process, whatever process group they are in. */
#ifndef LLBOOT_OS_FAMILY_H
#define LLBOOT_OS_FAMILY_H

#include "base/text.h"

/* Descendants whose parent dies stay in the family. */
void family_adopt_orphans(void);

/* Reaps those that have ended, but for this child. Until then each counts against `ulimit -u`. */
void family_reap_orphans(long child);

/* This child, with its own descendants, no longer counts. */
void family_spare(long child);

struct usage {
    long long memory; /* resident, in bytes */
    /* CPU time: of the children and the commands that they have finished; of those that run now. */
    double finished_seconds, running_seconds;
};

struct usage family_usage(void);

/* Kills and reaps those that are left. */
void family_end(void);

/* This process's parent, its parent's, and so on. */
struct strings family_ancestors(void);

#endif
