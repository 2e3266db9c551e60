/* Making an index from what is on the disk. */
#include "os/index.h"

#include "base/map.h"
#include "os/file.h"
#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Within one tick of the file system's clock, a file can change again and keep its stamps. */
static bool changed_just_now(const struct stat *status)
{
    long long tick = status->st_ctim.tv_nsec ? SECOND / 50 : 2 * SECOND;
    return nanoseconds(status->st_ctim) + tick > file_clock();
}

/* False, with errno set, if the file cannot be read. */
static bool add_entry(struct index *index, const char *path, const char *whole_path,
                      const struct stat *status, const struct index_entry *known)
{
    struct index_entry entry = {.path = known ? known->path : text_copy(path),
                                .kind = S_ISLNK(status->st_mode)    ? ENTRY_LINK
                                        : status->st_mode & S_IXUSR ? ENTRY_PROGRAM
                                                                    : ENTRY_FILE};
    index_entry_stamp(&entry, status);
    if (known && known->inode && known->inode == entry.inode && known->kind == entry.kind &&
        known->size == entry.size && known->modified == entry.modified &&
        known->changed == entry.changed) {
        *LIST_ADD(*index) = *known;
        return true;
    }
    entry.inode = changed_just_now(status) ? 0 : entry.inode;
    const char *target = entry.kind == ENTRY_LINK ? file_link_target(whole_path) : NULL;
    char *digest = target ? digest_bytes(target, strlen(target)) : digest_file(whole_path);
    if (!digest)
        return false;
    memcpy(entry.digest, digest, DIGEST_LENGTH);
    mem_free(digest);
    *LIST_ADD(*index) = entry;
    index->refreshed = true;
    return true;
}

struct index index_of_paths(struct strings paths, const struct index *known)
{
    struct index index = {0};
    struct map seen = {0};
    LIST_EACH (path, paths) {
        if (map_get(seen, *path))
            continue;
        map_put(&seen, *path, *path);
        struct stat status;
        if (stat(*path, &status) != 0 || !S_ISREG(status.st_mode) ||
            !add_entry(&index, *path, *path, &status, index_find(known, *path)))
            LIST_ADD(index)->path = *path;
    }
    index_sort(&index);
    return index;
}

struct index index_of_names(const char *root, struct strings names)
{
    struct index index = {0};
    LIST_EACH (name, names) {
        const char *path = path_join(root, *name);
        struct stat status;
        if (lstat(path, &status) != 0 || !add_entry(&index, *name, path, &status, NULL))
            LIST_ADD(index)->path = *name;
    }
    index_sort(&index);
    return index;
}

struct walk {
    struct index *index;
    const struct index *known;
    size_t next_known; /* where the next file most likely is */
    enum index_scope scope;
    struct buffer path;
    size_t root_length;
    struct strings entered; /* the real paths of the root, and of the links being followed */
    struct diag *diag;
};

static const char *relative_path(const struct walk *walk)
{
    return walk->path.data + walk->root_length + 1;
}

static const struct index_entry *known_entry(struct walk *walk)
{
    const struct index *known = walk->known;
    const struct index_entry *entry =
        walk->next_known < known->count &&
                text_equal(known->items[walk->next_known].path, relative_path(walk))
            ? &known->items[walk->next_known]
            : index_find(known, relative_path(walk));
    if (entry)
        walk->next_known = (size_t)(entry - known->items) + 1;
    return entry;
}

/* The real path of a link that would mean something else in a copy of the root; or else NULL.
 * One to a folder that holds it stays a link, since following that would never end. */
static const char *link_to_follow(const struct walk *walk)
{
    const char *link = walk->path.data, *target = file_link_target(link), *real = path_real(link);
    if (!target || !real || path_below(path_real(path_parent(link)), real))
        return NULL;
    LIST_EACH (folder, walk->entered)
        if (path_below(*folder, real))
            return NULL;
    /* In the copy, a target is read from where the link seems to be. */
    const char *seeming = path_absolute(target, path_parent(link));
    bool stays_inside = *target != '/' && text_equal(path_real(seeming), real) &&
                        path_below(real, walk->entered.items[walk->entered.count - 1]) &&
                        path_below(seeming, text_slice(link, walk->root_length));
    return stays_inside ? NULL : real;
}

static bool walk_folder(struct walk *walk, int parent, const char *name);

static bool visit(struct walk *walk, int folder, const char *name)
{
    struct stat status, followed;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT || diag_errno(walk->diag, "read", walk->path.data);
    const char *real =
        S_ISLNK(status.st_mode) && walk->scope == INDEX_CHECKOUT ? link_to_follow(walk) : NULL;
    if (real && stat(real, &followed) == 0 &&
        (S_ISDIR(followed.st_mode) || S_ISREG(followed.st_mode)))
        status = followed;

    if (S_ISDIR(status.st_mode)) {
        if (real)
            strings_add(&walk->entered, real);
        bool ok = walk_folder(walk, folder, name);
        walk->entered.count -= real != NULL;
        return ok;
    }
    return !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)) ||
           add_entry(walk->index, relative_path(walk), walk->path.data, &status,
                     known_entry(walk)) ||
           errno == ENOENT || diag_errno(walk->diag, "read", walk->path.data);
}

static bool is_left_out(const struct walk *walk, const char *name)
{
    return text_equal(name, ".") || text_equal(name, "..") || text_equal(name, "__pycache__") ||
           (walk->scope == INDEX_CHECKOUT &&
            (text_equal(name, ".git") || text_equal(name, ".cache")));
}

static bool walk_folder(struct walk *walk, int parent, const char *name)
{
    size_t length = walk->path.length;
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        return errno == ENOENT || diag_errno(walk->diag, "list", walk->path.data);

    struct strings names = {0};
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));)
        if (!is_left_out(walk, entry->d_name))
            strings_add(&names, text_copy(entry->d_name));
    bool ok = !errno || diag_errno(walk->diag, "list", walk->path.data);
    strings_sort(&names);
    bool is_build = walk->scope == INDEX_CHECKOUT && length > walk->root_length &&
                    (strings_have(names, "CMakeCache.txt") || strings_have(names, "llboot.lock"));
    LIST_EACH (child, names) {
        buffer_add(&walk->path, "/");
        buffer_add(&walk->path, *child);
        ok = ok && (is_build || visit(walk, descriptor, *child));
        walk->path.data[walk->path.length = length] = '\0';
        mem_free((void *)*child);
    }
    mem_free((void *)names.items);
    closedir(folder);
    return ok;
}

bool index_scan(struct index *index, const char *root, enum index_scope scope,
                const struct index *known, struct diag *diag)
{
    *index = (struct index){.items = mem_alloc((known->count + 2) * sizeof *index->items),
                            .capacity = known->count + 2};
    struct walk walk = {index,
                        known,
                        .scope = scope,
                        .root_length = strlen(root),
                        .entered = STRINGS(path_real(root)),
                        .diag = diag};
    buffer_add(&walk.path, root);
    return !walk.entered.count || walk_folder(&walk, AT_FDCWD, root);
}
