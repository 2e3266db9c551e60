/* Which steps started and ended, kept across crashes: one JSON object to a line.
 * A line that was cut short never counts, and does not spoil the next. */
#ifndef LLBOOT_ENGINE_JOURNAL_H
#define LLBOOT_ENGINE_JOURNAL_H

#include "base/diag.h"
#include "base/pairs.h"

enum step_state { NEVER_RUN, STARTED, DONE, FAILED, STOPPED };

const char *step_state_word(enum step_state state);

struct journal_entry {
    const char *step;
    enum step_state state;
    double time; /* since 1970 */

    /* When it starts. */
    const char *key; /* NULL if llboot 0.1.0 ran it */
    bool from_store;
    struct pairs inputs;

    /* When it ends. */
    const char *result; /* what later steps take as their input */
    double seconds, cpu_seconds;
    long long peak_memory;
};

/* All zeros is an empty one that is kept in memory only. */
struct journal {
    const char *path;
    LIST_OF(struct journal_entry) entries;
    bool torn; /* the file does not end with a newline */
};

/* A missing file is an empty journal. Fails on one from a newer llboot. */
bool journal_read(struct journal *journal, const char *work, struct diag *diag);
/* Sets its time. True means that it is on the disk. */
bool journal_add(struct journal *journal, struct journal_entry entry, struct diag *diag);

struct step_history {
    struct journal_entry last; /* its latest start and end together */
    size_t position;           /* of its latest entry, from 1 */
    int runs;
    double seconds, cpu_seconds; /* over all runs */
    long long peak_memory;
};

struct step_history journal_history(const struct journal *journal, const char *step);

#endif
