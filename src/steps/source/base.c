#include "steps/source/base.h"

#include "os/file.h"
#include "os/path.h"

#include "model/layout.h"
#include "steps/source/fetch.h"

bool base_open(struct base *base, const struct plan *plan, struct diag *diag)
{
    *base = (struct base){plan, plan->work, plan->sources.folder};
    const char *path = path_join(base->work, plan->sources.commit ? CHECKOUT_INDEX
                                             : base->folder       ? FOLDER_INDEX
                                                                  : ARCHIVE_INDEX);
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
