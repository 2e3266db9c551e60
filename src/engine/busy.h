/* When llboot was at work in a work directory, by its file system's clock. Nobody can list what
 * CMake, Ninja and lit write there, but what was written at any other time is someone else's. */
#ifndef LLBOOT_ENGINE_BUSY_H
#define LLBOOT_ENGINE_BUSY_H

#include "base/mem.h"
#include "model/layout.h"

#include <stdbool.h>
#include <sys/stat.h>

/* A time that has no end lasts until the next one that has. */
void busy_begin(const char *work);
void busy_end(const char *work);

struct idle_times {
    long long first;           /* when llboot first began; nothing is known of the time before */
    LIST_OF(long long) bounds; /* each start, and then its end */
};

struct idle_times idle_times_of(const char *work);
bool was_written_when_idle(const struct idle_times *times, const struct stat *status);

#endif
