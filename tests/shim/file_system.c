/* Preloaded into llboot, this makes a file system look as a test needs it:
 *   NO_LOCKS_IN   files below this folder cannot be locked, as on Lustre without `flock`
 *   FREE_BYTES, FREE_FILES, TYPE    what statfs() says of every folder, or of those below ONLY_IN
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#ifdef NO_LOCKS_IN
int fcntl(int descriptor, int operation, ...)
{
    va_list arguments;
    va_start(arguments, operation);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (operation >= F_OFD_GETLK && operation <= F_OFD_SETLKW &&
        readlink(link, path, sizeof path - 1) > 0 && strstr(path, NO_LOCKS_IN) == path) {
        errno = ENOSYS;
        return -1;
    }
    return (int)syscall(SYS_fcntl, descriptor, operation, argument);
}
#endif

int statfs(const char *file, struct statfs *buf)
{
    int result = (int)syscall(SYS_statfs, file, buf);
#ifdef ONLY_IN
    if (strstr(file, ONLY_IN) != file)
        return result;
#endif
#ifdef FREE_BYTES
    buf->f_bavail = (FREE_BYTES) / buf->f_bsize;
#endif
#ifdef FREE_FILES
    buf->f_files = buf->f_ffree = FREE_FILES;
#endif
#ifdef TYPE
    buf->f_type = TYPE;
#endif
    return result;
}
