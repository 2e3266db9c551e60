#include "os/quota.h"

#include "os/path.h"
#include "os/process.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

/* The columns of a line, from its end. Each group is: used, soft limit, hard limit, grace. */
enum { FILES_FROM_END = 4, BLOCKS_FROM_END = 8, PROBE_SECONDS = 5 };

static long long left_in(const char *const *group, long long unit)
{
    long long used = strtoll(group[0], NULL, 10), hard = strtoll(group[2], NULL, 10);
    long long limit = hard ? hard : strtoll(group[1], NULL, 10);
    return limit ? MAX(0, limit - used) * unit : LLONG_MAX;
}

struct quota quota_left(const char *folder)
{
    struct quota quota = {LLONG_MAX, LLONG_MAX};
    const char *mount =
        path_find_program("quota") ? process_ask(STRINGS("stat", "--format=%m", folder)) : NULL;
    if (!mount)
        return quota;
    /* Its status says whether a quota is exceeded, and not whether it worked. */
    struct command command = {
        .argv = STRINGS("quota", "--no-wrap", "--raw-grace", text_format("--filesystem=%s", mount)),
        .environment = STRINGS("LC_ALL=C"),
        .time_limit = PROBE_SECONDS};
    char *cursor = process_capture(&command).output;
    for (const char *line; (line = text_next_line(&cursor));) {
        struct strings words = text_split(line, " \t*");
        long number;
        if (words.count <= BLOCKS_FROM_END ||
            !text_to_count(words.items[words.count - BLOCKS_FROM_END], &number))
            continue;
        quota.bytes = left_in(words.items + words.count - BLOCKS_FROM_END, 1024);
        quota.files = left_in(words.items + words.count - FILES_FROM_END, 1);
    }
    return quota;
}
