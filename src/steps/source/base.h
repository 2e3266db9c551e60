/* The source before any patch: a folder of the user's, or an archive. */
#ifndef LLBOOT_STEPS_SOURCE_BASE_H
#define LLBOOT_STEPS_SOURCE_BASE_H

#include "model/plan.h"
#include "os/index.h"

struct base {
    const struct plan *plan;
    const char *work;
    const char *folder; /* NULL for an archive */
    struct index files;
    const struct index *in_tree; /* what the tree holds now, which spares unpacking; may be NULL */
};

bool base_open(struct base *base, const struct plan *plan, struct diag *diag);

/* Writes one of its files to `to`, with the current time. */
bool base_copy(const struct base *base, const struct index_entry *entry, const char *to,
               struct diag *diag);

#endif
