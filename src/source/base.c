#include "source/base.h"

#include "os/file.h"
#include "os/path.h"
#include "plan/plan.h"
#include "source/fetch.h"
#include "source/layout.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool base_open(struct base *base, json_object *plan, struct diag *diag)
{
    *base = (struct base){plan, json_text(plan, "work"),
                          json_text(json_get(plan_step(plan, "fetch"), "with"), "folder")};
    const char *path = path_join(base->work, base->folder ? FOLDER_INDEX : ARCHIVE_INDEX);
    struct index known = index_load(path);
    base->files = known;
    if (base->folder && !index_scan(&base->files, base->folder, INDEX_CHECKOUT, &known, diag))
        return false;
    if (base->files.refreshed) /* only to save time, and `status` may have no right to */
        index_save(path, &base->files, &(struct diag){0});
    if (base->files.count)
        return true;
    diag_error(diag, NULL, "%s is missing or empty", base->folder ? base->folder : path);
    return diag_remedy(diag, "run `llboot build` with the source that is meant");
}

/* In place, since the tree's index tells a file that was cut short. */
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
        diag_error(diag, NULL, "%s changed while the source was being copied", from);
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

bool base_copy(const struct base *base, const struct index_entry *entry, const char *to,
               struct diag *diag)
{
    if (base->folder)
        return entry_copy(entry, path_join(base->folder, entry->path), to, diag);
    const char *original = text_format("%s/" ORIGINALS_FOLDER "/%s", base->work, entry->digest);
    if (base->in_tree && index_entries_match(index_find(base->in_tree, entry->path), entry))
        return entry_copy(entry, text_format("%s/" TREE_FOLDER "/%s", base->work, entry->path), to,
                          diag);
    return entry_copy(entry, original, to, &(struct diag){0}) ||
           (fetch_unpacked(base->plan, diag) &&
            entry_copy(entry, text_format("%s/" UNPACKED_FOLDER "/%s", base->work, entry->path), to,
                       diag));
}
