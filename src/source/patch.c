#include "source/patch.h"

#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "source/tree.h"

#include <string.h>
#include <unistd.h>

static bool add_touched_files(json_object *patch, struct strings *files, struct diag *diag)
{
    char *cursor = text_copy(json_text(patch, "text"));
    const char *previous = "";
    bool found = false;
    for (const char *line; (line = text_next_line(&cursor)); previous = line) {
        if (!text_starts(previous, "--- ") || !text_starts(line, "+++ "))
            continue;
        const char *name = (text_starts(line, "+++ /dev/null") ? previous : line) + strlen("+++ ");
        const char *below_top = strchr(text_slice(name, strcspn(name, "\t")), '/');
        if (!below_top || strstr(below_top, "/../"))
            return diag_error(diag, json_text(patch, "name"),
                              "'%s' is not a path of the form a/llvm/...", name);
        strings_add_once(files, below_top + 1);
        found = true;
    }
    if (found)
        return true;
    diag_error(diag, json_text(patch, "name"), "this is not a unified diff");
    return diag_remedy(diag, "make it with `git diff` at the root of llvm-project");
}

/* Makes `to` what `from` is, which may be absent. */
static bool copy_state(const char *from, const char *to, struct diag *diag)
{
    return path_exists(from) ? file_copy(from, to, access(from, X_OK) == 0 ? 0777 : 0666, diag)
                             : tree_remove(to, diag);
}

/* `files` gains those that an earlier series touched, which must be put back. */
static bool save_originals(const char *tree, const char *store, struct strings *files,
                           struct diag *diag)
{
    const char *marks = path_join(store, "saved");
    struct strings saved = folder_files(marks, NULL);
    LIST_EACH (file, *files)
        if (!strings_have(saved, *file) &&
            !(copy_state(path_join(tree, *file), text_format("%s/files/%s", store, *file), diag) &&
              file_write(path_join(marks, *file), "", diag)))
            return false;
    LIST_EACH (file, saved)
        strings_add_once(files, *file);
    return true;
}

static bool apply(json_object *patch, const char *scratch, struct diag *diag)
{
    const char *path = path_join(scratch, "next.patch"), *folder = path_join(scratch, "tree");
    if (!folder_make(folder, diag) || !file_write(path, json_text(patch, "text"), diag))
        return false;
    struct outcome outcome = process_capture(
        &(struct command){.argv = STRINGS("patch", "-p1", "--force", "--no-backup-if-mismatch",
                                          "--reject-file=-", "--input", path),
                          .folder = folder});
    if (outcome.status == 0)
        return printf("applied %s\n", json_text(patch, "name")) > 0;
    diag_error(diag, json_text(patch, "name"), "this patch does not apply:\n%s",
               text_trim(outcome.output));
    return diag_remedy(diag, "make it against this version of LLVM, from the root of llvm-project; "
                             "the source is unchanged");
}

enum exit_code step_patch(json_object *plan, json_object *with, struct diag *diag)
{
    const char *work = json_text(plan, "work"), *tree = json_text(with, "tree"),
               *pristine = json_text(with, "copy_of");
    if (!path_below(tree, work))
        return EXIT_OK;
    struct strings files = {0};
    JSON_EACH (patch, json_get(with, "series"))
        if (!add_touched_files(patch, &files, diag))
            return EXIT_BAD_INPUT;

    const char *store = text_format("%s" ORIGINALS_SUFFIX, tree),
               *scratch = path_join(work, "source/patching");
    bool ok = pristine ? tree_mirror(pristine, tree, files, diag)
                       : save_originals(tree, store, &files, diag);
    ok = ok && tree_remove(scratch, diag);
    pristine = pristine ? pristine : path_join(store, "files");
    LIST_EACH (file, files)
        ok = ok && copy_state(path_join(pristine, *file), text_format("%s/tree/%s", scratch, *file),
                              diag);
    JSON_EACH (patch, json_get(with, "series"))
        ok = ok && apply(patch, scratch, diag);
    LIST_EACH (file, files)
        ok = ok &&
             copy_state(text_format("%s/tree/%s", scratch, *file), path_join(tree, *file), diag);
    return ok && tree_remove(scratch, diag) ? EXIT_OK : EXIT_JOB_FAILED;
}
