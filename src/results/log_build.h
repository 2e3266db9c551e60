/* The build around lit's runs in a log: whether it ends in a failure that lit's do not explain.
 *
 * A run with failures explains one failed target, and a build that stopped explains the target
 * that started it. A build that stopped and was followed by another run is past. */
#ifndef LLBOOT_RESULTS_LOG_BUILD_H
#define LLBOOT_RESULTS_LOG_BUILD_H

#include "results/log_line.h"

/* All zeros is one in which nothing has happened. */
struct log_build {
    size_t failed_targets, failed_runs;
    bool broken, stopped, just_stopped;
    const char *failure; /* the line that says most about it */
    size_t line_number;
};

void log_build_read(struct log_build *build, const struct log_line *line, size_t line_number);
bool log_build_is_unexplained(const struct log_build *build);

#endif
