#include "os/file.h"

#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_rest(int descriptor, struct buffer *buffer)
{
    char block[1 << 16];
    ssize_t length;
    while ((length = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0)
        buffer_add_bytes(buffer, block, (size_t)length);
    return length == 0;
}

char *file_read(const char *path, size_t *length)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct buffer content = {0};
    struct stat status;
    if (fstat(descriptor, &status) == 0 && status.st_size > 0) {
        content.capacity = (size_t)status.st_size + 2;
        *(content.data = mem_resize(NULL, content.capacity)) = '\0';
    }
    bool ok = file_read_rest(descriptor, &content);
    int cause = errno;
    close(descriptor);
    errno = cause;
    if (length)
        *length = content.length;
    return ok ? buffer_text(&content) : NULL;
}

bool file_write_all(int descriptor, const void *bytes, size_t length)
{
    for (const char *next = bytes; length;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, next, length));
        if (written < 0)
            return false;
        next += written;
        length -= (size_t)written;
    }
    return true;
}

static bool already_holds(const char *path, const void *bytes, size_t length)
{
    if (file_size(path) != (long long)length)
        return false;
    size_t old_length;
    char *old = file_read(path, &old_length);
    bool same = old && old_length == length && memcmp(old, bytes, length) == 0;
    mem_free(old);
    return same;
}

bool file_equal(const char *a, const char *b)
{
    size_t length;
    char *bytes = file_read(a, &length);
    bool equal = bytes && already_holds(b, bytes, length);
    mem_free(bytes);
    return equal;
}

static bool replace_file(const char *path, const void *bytes, size_t length, mode_t mode, bool sync,
                         struct diag *diag)
{
    if (already_holds(path, bytes, length))
        return true;
    char *folder = path_parent(path), *beside = text_format("%s.%d.tmp", path, getpid());
    int descriptor = -1;
    bool ok = folder_make(folder, diag);
    if (ok) {
        descriptor = open(beside, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
        ok = descriptor >= 0 && file_write_all(descriptor, bytes, length) &&
             (!sync || fdatasync(descriptor) == 0) && rename(beside, path) == 0;
        if (!ok) {
            diag_errno(diag, "write", path);
            unlink(beside);
        }
    }
    if (descriptor >= 0)
        close(descriptor);
    mem_free(folder);
    mem_free(beside);
    return ok;
}

bool file_write_bytes(const char *path, const void *bytes, size_t length, mode_t mode,
                      struct diag *diag)
{
    return replace_file(path, bytes, length, mode, true, diag);
}

bool file_write(const char *path, const char *text, struct diag *diag)
{
    return file_write_bytes(path, text, strlen(text), 0666, diag);
}

bool file_copy(const char *from, const char *to, mode_t mode, struct diag *diag)
{
    size_t length;
    char *bytes = file_read(from, &length);
    bool ok =
        bytes ? replace_file(to, bytes, length, mode, false, diag) : diag_errno(diag, "read", from);
    mem_free(bytes);
    return ok;
}

bool file_clone(const char *from, const char *to, struct diag *diag)
{
    struct stat status;
    if (lstat(from, &status) != 0)
        return diag_errno(diag, "read", from);
    if (S_ISLNK(status.st_mode))
        return file_link(file_link_target(from), to, diag);
    return file_copy(from, to, status.st_mode & 0700, diag) &&
           (chmod(to, status.st_mode & 0777) == 0 || diag_errno(diag, "set the mode of", to));
}

bool file_update(const char *path, const char *text, struct diag *diag)
{
    enum { MOST_LINKS = 40 };
    const char *target;
    for (int links = 0; links < MOST_LINKS && (target = file_link_target(path)); links++)
        path = *target == '/' ? target : path_join(path_parent(path), target);
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? file_write(path, text, diag) : diag_errno(diag, "write", path);
    if (!file_write_bytes(path, text, strlen(text), old.st_mode & 0700, diag))
        return false;
    /* Only root can give a file away, and only a member can give it to a group. */
    bool same_group = chown(path, old.st_uid, old.st_gid) == 0 || chown(path, -1, old.st_gid) == 0;
    return chmod(path, old.st_mode & (same_group ? 0777 : 0747)) == 0 ||
           diag_errno(diag, "set the mode of", path);
}

bool file_rename(const char *from, const char *to, struct diag *diag)
{
    return rename(from, to) == 0 || diag_errno(diag, text_format("rename %s to", from), to);
}

char *file_link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length < 0 ? NULL : text_slice(target, (size_t)length);
}

bool file_link(const char *target, const char *path, struct diag *diag)
{
    if (text_equal(file_link_target(path), target))
        return true;
    unlink(path);
    return folder_make(path_parent(path), diag) &&
           (symlink(target, path) == 0 || diag_errno(diag, "link", path));
}

long long file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

long long nanoseconds(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec;
}

long long file_time(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? nanoseconds(status.st_mtim) : -1;
}

long long file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds(now);
}

bool folder_make(const char *path, struct diag *diag)
{
    if (path_is_folder(path))
        return true;
    if (strlen(path) > 1 && !folder_make(path_parent(path), diag))
        return false;
    return mkdir(path, 0777) == 0 || (errno == EEXIST && path_is_folder(path)) ||
           diag_errno(diag, "create the folder", path);
}

char *folder_make_temporary(const char *parent, const char *prefix, struct diag *diag)
{
    char *path = mkdtemp(text_format("%s/%sXXXXXX", parent, prefix));
    if (!path)
        diag_errno(diag, "create a folder in", parent);
    return path;
}

struct strings folder_names(const char *path)
{
    struct strings names = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            strings_add(&names, text_copy(entry->d_name));
    closedir(folder);
    strings_sort(&names);
    return names;
}

static FTS *walk(const char *path, int options)
{
    char *roots[] = {text_copy(path), NULL};
    return fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | options, NULL);
}

struct strings folder_files(const char *path, const char *skip)
{
    struct strings files = {0};
    FTS *tree = walk(path, FTS_COMFOLLOW | FTS_NOSTAT);
    for (FTSENT *entry; (entry = fts_read(tree));) {
        if (entry->fts_level == 0 || entry->fts_info == FTS_DP)
            continue;
        if (text_equal(entry->fts_name, skip))
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_D)
            strings_add(&files, text_copy(path_below(entry->fts_path, path)));
    }
    fts_close(tree);
    strings_sort(&files);
    return files;
}

long long folder_disk_usage(const char *path)
{
    long long bytes = 0;
    FTS *tree = walk(path, 0);
    for (const FTSENT *entry; (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F || entry->fts_info == FTS_D)
            bytes += entry->fts_statp->st_blocks * 512LL;
    fts_close(tree);
    return bytes;
}

bool folder_sync(const char *path, struct diag *diag)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && syncfs(descriptor) == 0) || diag_errno(diag, "write out", path);
    close(descriptor);
    return ok;
}

void folder_prune(const char *path, const char *root)
{
    do
        path = path_parent(path);
    while (strlen(path) > strlen(root) && rmdir(path) == 0);
}

bool tree_remove(const char *path, struct diag *diag)
{
    bool ok = true;
    FTS *tree = walk(path, FTS_XDEV);
    for (const FTSENT *entry; ok && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D)
            chmod(entry->fts_path,
                  entry->fts_statp->st_mode | S_IRWXU); /* tests leave locked folders */
        else if (remove(entry->fts_path) != 0 && errno != ENOENT)
            ok = diag_errno(diag, "remove", entry->fts_path);
    }
    fts_close(tree);
    return ok;
}

bool tree_remove_all(struct strings paths, struct diag *diag)
{
    LIST_EACH (path, paths)
        if (!tree_remove(*path, diag))
            return false;
    return true;
}

bool folder_exchange(const char *a, const char *b, struct diag *diag)
{
    if (renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0)
        return true;
    const char *aside = text_format("%s.aside", a);
    return file_rename(b, aside, diag) && file_rename(a, b, diag) && file_rename(aside, a, diag);
}
