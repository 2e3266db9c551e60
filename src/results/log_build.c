#include "results/log_build.h"

void log_build_read(struct log_build *build, const struct log_line *line, size_t line_number)
{
    if (line->kind == LOG_BLANK)
        return;
    bool outer = build->just_stopped;
    build->just_stopped = line->kind == LOG_BUILD_STOPPED;
    if (line->kind == LOG_HEADER && build->stopped)
        *build = (struct log_build){0};
    if (line->kind < LOG_BUILD_FAILED)
        return;

    if (!build->failure || (line->kind != LOG_BUILD_STOPPED && !outer && !build->broken)) {
        build->failure = text_trim(line->text);
        build->line_number = line_number;
    }
    /* Ninja names the outer target after the inner build's output, or before it if it held that
     * back. */
    if (line->kind == LOG_BUILD_FAILED && !outer)
        build->failed_targets++;
    else if (line->kind == LOG_BUILD_STOPPED && outer && build->failed_targets > 1 &&
             text_starts(text_trim(line->text), "ninja"))
        build->failed_targets--;
    build->broken |= line->kind == LOG_BUILD_BROKEN;
    build->stopped |= line->kind == LOG_BUILD_STOPPED || text_starts(line->text, "ninja: error") ||
                      text_starts(line->text, "make: ");
}

bool log_build_is_unexplained(const struct log_build *build)
{
    return build->broken || build->failed_targets > build->failed_runs ||
           (build->stopped && !build->failed_runs);
}
