/* What Ninja remembers in a build folder: which outputs it made, and which headers each one read.
 */
#ifndef LLBOOT_STEPS_STAGE_NINJA_LOG_H
#define LLBOOT_STEPS_STAGE_NINJA_LOG_H

#include "base/diag.h"
#include "base/map.h"

struct ninja_deps {
    struct strings paths;              /* outputs and headers, as Ninja spells them */
    LIST_OF(const unsigned *) records; /* for each path: its latest record, or NULL */
};

/* Empty if there is none. */
struct ninja_deps ninja_deps_read(const char *build);
/* The outputs that read a file for which `matches` holds. */
struct map ninja_deps_readers(const struct ninja_deps *deps,
                              bool (*matches)(const char *path, const void *context),
                              const void *context);

/* The files that were read by an output for which `matches` holds. */
struct strings ninja_deps_read_by(const struct ninja_deps *deps,
                                  bool (*matches)(const char *path, const void *context),
                                  const void *context);

/* In seconds since the start of the Ninja that ran it. */
struct logged_run {
    double start, end;
};

/* The latest run that made each output. */
struct map ninja_log_runs(const char *build);

/* Has Ninja make again those of its outputs for which `is_stale` holds. Their files stay. */
bool ninja_log_forget(const char *build, bool (*is_stale)(const char *output, const void *context),
                      const void *context, struct diag *diag);

#endif
