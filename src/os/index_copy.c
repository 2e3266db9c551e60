/* Copying files that an index lists. */
#include "os/index.h"

#include "os/file.h"
#include "os/path.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* In place, since an index tells a file that was cut short. */
static bool write_file(const char *path, const char *bytes, size_t length, mode_t mode,
                       struct diag *diag)
{
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, descriptor = open(path, flags, mode);
    if (descriptor < 0 && tree_remove(path, diag) && folder_make(path_parent(path), diag))
        descriptor = open(path, flags, mode);
    bool ok = descriptor >= 0 && file_write_all(descriptor, bytes, length);
    ok = (descriptor < 0 || close(descriptor) == 0) && ok;
    return ok || diag_errno(diag, "write", path);
}

bool entry_copy(const struct index_entry *entry, const char *from, const char *to,
                struct diag *diag)
{
    size_t length;
    char *bytes = entry->kind == ENTRY_LINK ? file_link_target(from) : file_read(from, &length);
    if (!bytes)
        return diag_errno(diag, "read", from);
    char *digest = digest_bytes(bytes, entry->kind == ENTRY_LINK ? strlen(bytes) : length);
    bool ok = text_equal(digest, entry->digest);
    if (!ok) {
        diag_error(diag, NULL, "%s changed while it was being copied", from);
        diag_remedy(diag, "run the same command again");
    } else if (entry->kind == ENTRY_LINK) {
        ok = tree_remove(to, diag) && file_link(bytes, to, diag);
    } else {
        ok = write_file(to, bytes, length, entry->kind == ENTRY_PROGRAM ? 0777 : 0666, diag);
    }
    mem_free(bytes);
    mem_free(digest);
    return ok;
}

bool index_copy(const struct index *index, const char *from, const char *to, struct diag *diag)
{
    LIST_EACH (entry, *index)
        if (!entry_copy(entry, path_join(from, entry->path), path_join(to, entry->path), diag))
            return false;
    return true;
}
