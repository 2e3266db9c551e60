#include "os/pack.h"

#include "os/file.h"
#include "os/path.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct compression {
    const char *ending, *filter, *level;
} compressions[] = {{".tar.zst", "zstd", "12"}, {".tar.xz", "xz", "6"}, {".tar.gz", "gzip", "9"}};

static const struct compression *compression_of(const char *path, struct diag *diag)
{
    for (size_t i = 0; i < COUNT_OF(compressions); i++)
        if (text_ends(path, compressions[i].ending))
            return &compressions[i];
    diag_error(diag, NULL, "the name %s does not say what kind of archive to write", path);
    diag_remedy(diag, "end it in .tar.zst, .tar.xz or .tar.gz");
    return NULL;
}

const char *pack_stem(const char *path, struct diag *diag)
{
    const struct compression *compression = compression_of(path, diag);
    return compression
               ? text_slice(path_name(path), strlen(path_name(path)) - strlen(compression->ending))
               : NULL;
}

static bool archive_failed(struct archive *archive, const char *path, struct diag *diag)
{
    int cause = archive_errno(archive);
    return diag_error(diag, NULL, "cannot write %s: %s", path,
                      cause > 0 ? strerror(cause) : archive_error_string(archive));
}

/* Returns libarchive's status. Only an error in reading is added to `diag`. */
static int add_file(struct archive *archive, const char *path, const char *name, long long time,
                    struct diag *diag)
{
    const char *target = file_link_target(path);
    struct stat status = {0};
    size_t length = 0;
    char *bytes = target ? NULL : file_read(path, &length);
    if (!target && (!bytes || stat(path, &status) != 0)) {
        diag_errno(diag, "read", path);
        return ARCHIVE_FATAL;
    }
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, target ? AE_IFLNK : AE_IFREG);
    archive_entry_set_perm(entry, target || status.st_mode & S_IXUSR ? 0755 : 0644);
    archive_entry_set_symlink(entry, target);
    archive_entry_set_size(entry, (la_int64_t)length);
    archive_entry_set_mtime(entry, time, 0);
    int result = archive_write_header(archive, entry);
    if (result == ARCHIVE_OK && length && archive_write_data(archive, bytes, length) < 0)
        result = ARCHIVE_FATAL;
    archive_entry_free(entry);
    mem_free(bytes);
    return result;
}

bool pack(const char *path, const char *folder, const char *top, long long time, struct diag *diag)
{
    const struct compression *compression = compression_of(path, diag);
    if (!compression)
        return false;
    struct strings names = folder_files(folder, "__pycache__");
    const char *partial = text_format("%s.%d.tmp", path, getpid());
    struct archive *archive = archive_write_new();
    archive_write_set_format_pax_restricted(archive);
    archive_write_add_filter_by_name(archive, compression->filter);
    archive_write_set_filter_option(archive, NULL, "compression-level", compression->level);
    archive_write_set_filter_option(archive, "gzip", "timestamp", NULL);
    int result = archive_write_open_filename(archive, partial);
    LIST_EACH (name, names)
        if (result == ARCHIVE_OK)
            result = add_file(archive, path_join(folder, *name), path_join(top, *name), time, diag);
    bool ok = result == ARCHIVE_OK && archive_write_close(archive) == ARCHIVE_OK;
    if (!ok && !diag->failed)
        archive_failed(archive, path, diag);
    archive_write_free(archive);
    ok = ok && file_rename(partial, path, diag);
    unlink(partial);
    return ok;
}
