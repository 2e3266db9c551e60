#include "engine/busy.h"

#include "os/file.h"
#include "os/path.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static long long stamp(int descriptor)
{
    struct stat status = {0};
    futimens(descriptor, NULL);
    fstat(descriptor, &status);
    return nanoseconds(status.st_mtim);
}

/* A line that cannot be written only has `clean` keep more. */
static void note(const char *work, const char *word)
{
    int descriptor =
        open(path_join(work, BUSY_FILE), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    long long first = stamp(descriptor), now = first;
    /* The next tick parts what came before from what comes after. */
    for (int tries = 0; descriptor >= 0 && now == first && tries < 1000; tries++) {
        usleep(2000);
        now = stamp(descriptor);
    }
    dprintf(descriptor, "%s %lld\n", word, now);
    close(descriptor);
}

void busy_begin(const char *work)
{
    note(work, "begin");
}

void busy_end(const char *work)
{
    note(work, "end");
}

struct idle_times idle_times_of(const char *work)
{
    struct idle_times times = {0};
    const char *path = path_join(work, BUSY_FILE);
    char *cursor = file_read(path, NULL);
    long long last = 0;
    for (const char *line; (line = text_next_line(&cursor));) {
        bool idle = times.bounds.count % 2;
        const char *number =
            text_after(line, "end ") ? text_after(line, "end ") : text_after(line, "begin ");
        last = number ? strtoll(number, NULL, 10) : last;
        times.first = times.first ? times.first : last;
        if (number && idle == text_starts(line, "begin "))
            *LIST_ADD(times.bounds) = last;
    }
    *LIST_ADD(times.bounds) = LLONG_MAX;
    /* In a copy that kept no time stamps, all files look new. */
    if (file_time(path) > last + 5 * SECOND)
        times.bounds.count = 0;
    return times;
}

/* The number of bounds up to then: odd when idle. */
static size_t period_of(const struct idle_times *times, struct timespec time)
{
    size_t passed = 0;
    LIST_EACH (bound, times->bounds)
        passed += *bound <= nanoseconds(time);
    return passed;
}

/* A file that was brought in may keep an old time, and one of llboot's may have got a new mode. */
bool was_written_when_idle(const struct idle_times *times, const struct stat *status)
{
    size_t written = period_of(times, status->st_mtim);
    bool by_llboot = written % 2 == 0 && nanoseconds(status->st_mtim) >= times->first;
    return period_of(times, status->st_ctim) % 2 && !by_llboot;
}
