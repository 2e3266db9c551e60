/* What the launcher leaves beside each object: the command, its parts, time and memory. */
#ifndef LLBOOT_MODEL_RECORD_H
#define LLBOOT_MODEL_RECORD_H

#include "base/diag.h"
#include "base/fields.h"
#include "model/layout.h"

/* One run of the compiler. A batch has several. */
struct part {
    const char *source; /* the only member, or a file that includes them all */
    struct strings members;
    const char *precompiled; /* the header that was; may be NULL */
    bool cached;
    const char *worker; /* may be NULL */
    /* CPU time, with that of the failed tries before it; and that for precompiling, if it came
     * first. */
    double seconds, header_seconds;
};

struct record {
    struct strings argv;
    LIST_OF(struct part) parts;
    const char *sha256; /* of the object */
    double cpu_seconds, wasted_seconds, header_seconds, launcher_seconds;
    double remote_seconds; /* CPU time on workers, which is no part of the above */
    double waited_seconds; /* for the budget, and for headers that another was precompiling */
    long long peak_memory;
};

extern const struct field record_fields[];

/* NULL if there is none, or one with no part. `diag` may be NULL. */
struct record *record_read(const char *object, struct diag *diag);
bool record_write(const char *object, const struct record *record, struct diag *diag);

/* Adds the parts and costs of another process's share of the same object. */
void record_merge(struct record *record, const struct record *more);
struct strings record_members(const struct record *record);

#endif
