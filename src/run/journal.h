/* Which steps started and finished, kept across crashes: one JSON object to a line.
 * A line that was cut short never counts, and does not spoil the next. */
#ifndef LLBOOT_RUN_JOURNAL_H
#define LLBOOT_RUN_JOURNAL_H

#include "base/diag.h"
#include "base/json.h"
#include "os/process.h"

struct journal {
    const char *path;
    json_object *records;
    bool torn; /* the file does not end with a newline */
};

/* A missing file is an empty journal. Fails only on one from a newer llboot. */
bool journal_read(struct journal *journal, const char *work, struct diag *diag);

/* True means that the record is on disk. `inputs` maps each input's name to a digest. */
bool journal_start(struct journal *journal, const char *step, json_object *inputs,
                   struct diag *diag);
/* `state` is "done", "failed" or "stopped". */
bool journal_end(struct journal *journal, const char *step, const char *state,
                 const struct outcome *outcome, struct diag *diag);

struct step_history {
    const char *state;   /* NULL if it never started; "started" if it never ended */
    json_object *inputs; /* of the latest start */
    size_t position;     /* of the latest record, from 1 */
    long long time;      /* of that record */
    int runs;
    double seconds, cpu_seconds; /* over all runs */
    long long peak_memory;
};

struct step_history journal_history(const struct journal *journal, const char *step);

#endif
