/* What the user's disk quota leaves, which a file system's free room does not show. */
#ifndef LLBOOT_OS_QUOTA_H
#define LLBOOT_OS_QUOTA_H

struct quota {
    long long bytes, files; /* LLONG_MAX where there is no limit */
};

/* As `quota` reports it, for local file systems and NFS. With no such program, there is no limit.
 */
struct quota quota_left(const char *folder);

#endif
