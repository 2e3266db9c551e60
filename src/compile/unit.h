/* One run of the compiler, inside the memory budget, and the record that it leaves. */
#ifndef LLBOOT_COMPILE_UNIT_H
#define LLBOOT_COMPILE_UNIT_H

#include "base/json.h"
#include "compile/blame.h"
#include "compile/invocation.h"
#include "compile/settings.h"

/* Beside each object: the command, its parts and their precompiled headers, time and memory. */
#define RECORD_SUFFIX ".llboot"

/* The making of one object that Ninja asked for. */
struct job {
    struct launcher_settings settings;
    struct invocation invocation;
    long long peak_before; /* from the last time, or 0 */
    json_object *record;
    double cpu_seconds, wasted_seconds, header_seconds;
    double remote_seconds; /* CPU time on workers, which is no part of the above */
    long long peak_memory;
    struct diag diag;
};

struct unit {
    struct strings members; /* the real source files */
    const char *source;     /* the only member, or a file that includes them all */
    const char *object, *depfile;

    const char *stem; /* of its precompiled header; may be NULL */
    long long memory; /* its expected peak */

    bool cached;        /* the object came from ccache */
    const char *worker; /* or from this node; may be NULL */
};

long long job_expected_peak(const struct job *job, struct strings members);

/* Runs any command of the job once it fits, and books its cost. */
struct outcome job_run(struct job *job, struct strings argv, long long expected_memory);

void job_book(struct job *job, const struct outcome *outcome);
/* Times and peak memory, into a record; and from one that another process of the job has written.
 */
void job_put_costs(const struct job *job, json_object *record);
void job_add_costs(struct job *job, json_object *record);

/* Takes a unit's files, and chooses the rest. On success the unit is in the job's record. */
struct outcome unit_compile(struct job *job, struct unit *unit);

/* One try, on a worker or here, with no cache. A single file that was killed runs again, alone. */
struct outcome unit_make(struct job *job, struct unit *unit);

#endif
