#include "os/pack.h"

#include "os/file.h"
#include "os/path.h"
#include "os/resources.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <sys/param.h>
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

bool pack_name_is_free(const char *path, struct diag *diag)
{
    if (!path_exists(path) && !file_link_target(path))
        return true;
    diag_error(diag, NULL, "%s is already there, and holds something else", path);
    return diag_remedy(diag, "choose another name, or add --replace");
}

static bool archive_failed(struct archive *archive, const char *path, struct diag *diag)
{
    int cause = archive_errno(archive);
    return diag_error(diag, NULL, "cannot write %s: %s", path,
                      cause > 0 ? strerror(cause) : archive_error_string(archive));
}

/* Returns libarchive's status. Only an error in reading is added to `diag`. */
static int add_file(struct archive *archive, const struct packing *packing, const char *name,
                    struct diag *diag)
{
    const char *path = path_join(packing->folder, name), *text = map_get(packing->texts, name),
               *target = text ? NULL : file_link_target(path);
    struct stat status = {0};
    size_t length = text ? strlen(text) : 0;
    char *bytes = text ? text_copy(text) : target ? NULL : file_read(path, &length);
    if (!text && !target && (!bytes || stat(path, &status) != 0)) {
        diag_errno(diag, "read", path);
        return ARCHIVE_FATAL;
    }
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, path_join(packing->top, name));
    archive_entry_set_filetype(entry, target ? AE_IFLNK : AE_IFREG);
    archive_entry_set_perm(entry, target || status.st_mode & S_IXUSR ? 0755 : 0644);
    archive_entry_set_symlink(entry, target);
    archive_entry_set_size(entry, (la_int64_t)length);
    archive_entry_set_mtime(entry, packing->time, 0);
    int result = archive_write_header(archive, entry);
    if (result == ARCHIVE_OK && length && archive_write_data(archive, bytes, length) < 0)
        result = ARCHIVE_FATAL;
    archive_entry_free(entry);
    mem_free(bytes);
    return result;
}

/* From two on, their number does not show in the bytes of xz and zstd. */
static const char *threads_to_use(void)
{
    const long long memory_of_one = 256LL << 20;
    struct resources ours = resources_allocated();
    return text_format("%lld", MAX(2, MIN(ours.cores, ours.memory / memory_of_one)));
}

enum exit_code pack(const char *path, const struct packing *packing, struct diag *diag)
{
    const struct compression *compression = compression_of(path, diag);
    if (!compression)
        return EXIT_BAD_INPUT;
    const char *partial = text_format("%s.%d.tmp", path, getpid());
    struct archive *archive = archive_write_new();
    archive_write_set_format_pax_restricted(archive);
    archive_write_add_filter_by_name(archive, compression->filter);
    archive_write_set_filter_option(archive, NULL, "compression-level", compression->level);
    archive_write_set_filter_option(archive, NULL, "threads", threads_to_use());
    archive_write_set_filter_option(archive, "gzip", "timestamp", NULL);
    int result = archive_write_open_filename(archive, partial);
    LIST_EACH (name, packing->files)
        if (result == ARCHIVE_OK)
            result = add_file(archive, packing, *name, diag);
    bool ok = result == ARCHIVE_OK && archive_write_close(archive) == ARCHIVE_OK;
    if (!ok && !diag->failed)
        archive_failed(archive, path, diag);
    archive_write_free(archive);
    enum exit_code code = ok ? EXIT_OK : EXIT_FAILED;
    bool is_new = ok && !file_equal(partial, path);
    if (is_new && !packing->replace && !pack_name_is_free(path, diag))
        code = EXIT_BAD_INPUT;
    if (code == EXIT_OK && packing->prove)
        code = packing->prove(partial, packing, diag);
    if (code == EXIT_OK && is_new && !file_rename(partial, path, diag))
        code = EXIT_FAILED;
    unlink(partial);
    return code;
}
