#include "steps/source/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    READ_BLOCK = 1 << 20,
    SAFELY = ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_SECURE_NODOTDOT |
             ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS,
};

static bool extract_all(struct archive *archive, const char *path, struct diag *diag)
{
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
           status == ARCHIVE_WARN) {
        mode_t type = archive_entry_filetype(entry);
        const char *name = archive_entry_pathname(entry);
        if (type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK &&
            !archive_entry_hardlink(entry))
            return diag_error(diag, path,
                              "'%s' is a device or a pipe, which no source archive holds", name);
        if (archive_read_extract(archive, entry, SAFELY) != ARCHIVE_OK)
            return diag_error(diag, path, "cannot unpack '%s': %s", name,
                              archive_error_string(archive));
    }
    return status == ARCHIVE_EOF ||
           diag_error(diag, path, "this archive is damaged: %s", archive_error_string(archive));
}

bool unpack(const char *path, const char *folder, struct diag *diag)
{
    struct archive *archive = archive_read_new();
    archive_read_support_filter_all(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    int start = open(".", O_PATH | O_CLOEXEC);
    bool ok;
    if (archive_read_open_filename(archive, path, READ_BLOCK) != ARCHIVE_OK)
        ok = diag_error(diag, path, "this is not a tar or zip archive: %s",
                        archive_error_string(archive));
    else if (chdir(folder) != 0) /* libarchive's checks are relative to the current folder */
        ok = diag_errno(diag, "enter", folder);
    else
        ok = extract_all(archive, path, diag);
    archive_read_free(archive);
    ok = (fchdir(start) == 0 || diag_errno(diag, "return from", folder)) && ok;
    close(start);
    return ok;
}
