#include "steps/source/rescue.h"

#include "model/layout.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "steps/edits.h"

#include <fcntl.h>
#include <unistd.h>

/* More than this is no edit, but a purge of scratch space. */
enum { MOST_DELETIONS = 100 };

static bool write_diff(const char *scratch, const char *path, struct diag *diag)
{
    struct command diff = {.argv = STRINGS("diff", "-ruNa", "a", "b"),
                           .folder = scratch,
                           .environment = STRINGS("LC_ALL=C", "TZ=UTC0")};
    int output = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (output < 0)
        return diag_errno(diag, "write", path);
    bool ok = process_wait(process_start(&diff, output), 0).status <= 1 && fsync(output) == 0;
    close(output);
    return ok || diag_error(diag, NULL, "diff could not save the edits to the source in %s", path);
}

bool rescue_edits(const struct patched *wanted, const struct index *now, struct strings edited,
                  struct diag *diag)
{
    const char *work = wanted->base->work, *tree = path_join(work, TREE_FOLDER),
               *scratch = path_join(work, PATCHING_FOLDER),
               *path = text_format("%s/" EDITS_FOLDER "/%s.patch", work, edits_date());
    size_t deleted = 0;
    LIST_EACH (name, edited)
        deleted += !index_find(now, *name);
    bool ok = folder_make(path_join(scratch, "a"), diag) &&
              folder_make(path_join(scratch, "b"), diag) && folder_make(path_parent(path), diag);
    LIST_EACH (name, edited) {
        const struct index_entry *before = index_find(&wanted->files, *name),
                                 *after = index_find(now, *name);
        if (after && after->kind == ENTRY_LINK) /* which diff would follow */
            ok = ok &&
                 file_clone(path_join(tree, *name), text_format("%s.links/%s", path, *name), diag);
        if (after ? after->kind == ENTRY_LINK : deleted > MOST_DELETIONS)
            continue;
        if (before && before->kind != ENTRY_LINK)
            ok = ok && patched_copy(wanted, before, text_format("%s/a/%s", scratch, *name), diag);
        if (after)
            ok = ok && entry_copy(after, path_join(tree, *name),
                                  text_format("%s/b/%s", scratch, *name), diag);
    }
    if (!ok || !write_diff(scratch, path, diag))
        return false;
    if (file_size(path) == 0) {
        unlink(path);
        rmdir(path_parent(path));
        diag_note(diag, NULL, "llboot is restoring %s in %s", strings_summary(edited), tree);
        return true;
    }
    diag_warning(diag, NULL,
                 "someone edited %s in %s, which is llboot's own copy of the source; that is "
                 "undone, and saved as %s",
                 strings_summary(edited), tree, path);
    diag_remedy(diag, "to build with it, add --patches %s", path);
    return true;
}
