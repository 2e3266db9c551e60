/* A series of patches, applied to copies of the files that it is about. */
#ifndef LLBOOT_STEPS_SOURCE_PATCH_H
#define LLBOOT_STEPS_SOURCE_PATCH_H

#include "steps/source/base.h"

struct patched {
    const struct base *base;
    const char *folder;
    struct index changed;    /* the files in that folder */
    struct index files;      /* the whole source, with the patches */
    struct strings left_out; /* the names of llboot's own that did not apply */
};

/* Those of the plan. */
enum exit_code patch_series(struct patched *patched, const struct base *base, struct diag *diag);

/* Writes one of its files to `to`, with the current time. */
bool patched_copy(const struct patched *patched, const struct index_entry *entry, const char *to,
                  struct diag *diag);

#endif
