#include "steps/source/patch.h"

#include "base/map.h"
#include "model/layout.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "steps/source/patch_names.h"

#include <fnmatch.h>
#include <string.h>

struct series {
    const struct base *base;
    const char *folder;
    struct map folders; /* of the base */
    struct map copied;
};

static struct map folders_of(const struct index *files)
{
    struct map folders = {0};
    const char *last = "";
    LIST_EACH (entry, *files) {
        if (text_starts(entry->path, last) && !strchr(entry->path + strlen(last), '/'))
            continue;
        for (const char *slash = entry->path; (slash = strchr(slash, '/')); slash++) {
            const char *folder = text_slice(entry->path, (size_t)(slash - entry->path));
            map_put(&folders, folder, folder);
            last = text_format("%s/", folder);
        }
    }
    return folders;
}

static bool exists(const char *path, const void *context)
{
    const struct series *series = context;
    return map_get(series->folders, path) || index_find(&series->base->files, path) ||
           (!strstr(path, "..") && *path != '.' && *path != '/' &&
            path_exists(path_join(series->folder, path)));
}

static bool copy_original(struct series *series, const char *path, struct diag *diag)
{
    const struct base *base = series->base;
    const struct index_entry *entry = path ? index_find(&base->files, path) : NULL;
    if (!entry || map_get(series->copied, path))
        return true;
    map_put(&series->copied, path, path);
    const char *copy = path_join(series->folder, path),
               *kept = text_format("%s/" ORIGINALS_FOLDER "/%s", base->work, entry->digest);
    return base_copy(base, entry, copy, diag) &&
           (base->folder || entry_copy(entry, copy, kept, diag));
}

/* Only git reads its binary patches. It must not take a checkout above for the place to patch. */
static struct command command_for(const char *text, int level, const char *path)
{
    const char *strip = text_format("-p%d", level);
    if (strstr(text, "\nGIT binary patch"))
        return (struct command){.argv = STRINGS("git", "apply", strip, path),
                                .environment = STRINGS("GIT_DIR=/dev/null")};
    return (struct command){.argv = STRINGS("patch", strip, "--force", "--no-backup-if-mismatch",
                                            "--reject-file=-", "--input", path)};
}

static enum exit_code apply(struct series *series, const char *name, const char *text,
                            struct diag *diag)
{
    const char *path = text_format("%s.patch", series->folder);
    struct strings names = patch_names(text);
    if (!names.count) {
        diag_error(diag, name, "this is not a unified diff");
        diag_remedy(diag, "make it with `git diff`, `git format-patch` or `diff -u`");
        return EXIT_BAD_INPUT;
    }
    if (fnmatch("*\nBinary files * differ*", text, 0) == 0) {
        diag_error(diag, name, "this patch names a binary file, and lacks its content");
        diag_remedy(diag, "make it with `git diff --binary`");
        return EXIT_BAD_INPUT;
    }
    int level = patch_level(text, exists, series);
    LIST_EACH (file, names)
        if (!copy_original(series, patch_strip(*file, level), diag))
            return EXIT_FAILED;
    /* Editors drop the last line's end, without which patch calls the hunk malformed. */
    if (!file_write(path, text_format("%s%s", text, text_ends(text, "\n") ? "" : "\n"), diag))
        return EXIT_FAILED;
    struct command command = command_for(text, level, path);
    command.folder = series->folder;
    struct outcome outcome = process_capture(&command);
    if (outcome.status == 0) {
        printf("applied %s with -p%d\n", name, level);
        return EXIT_OK;
    }
    diag_error(diag, name, "this patch does not apply with -p%d:\n%s", level,
               text_trim(outcome.output));
    diag_remedy(diag, "make it against this version of LLVM, with paths that lead through the root "
                      "of llvm-project; the source is unchanged");
    return EXIT_FAILED;
}

/* All or nothing. It does not fit a source that has this fix already, or lacks those files. */
static bool apply_shipped(struct series *series, const struct patch *patch, struct patched *patched,
                          struct diag *diag)
{
    const char *path = text_format("%s.patch", series->folder);
    struct strings names = patch_names(patch->text);
    LIST_EACH (file, names)
        if (!copy_original(series, patch_strip(*file, 1), diag))
            return false;
    struct command trial = command_for(patch->text, 1, path);
    trial.folder = series->folder;
    strings_add_all(&trial.argv, STRINGS("--dry-run", "--fuzz=0"));
    if (!file_write(path, patch->text, diag))
        return false;
    if (process_capture(&trial).status == 0)
        return apply(series, patch->name, patch->text, diag) == EXIT_OK;
    printf("left out llboot's own %s, which does not apply\n", patch->name);
    strings_add(&patched->left_out, patch->name);
    return true;
}

/* patch cannot change a file that an earlier commit of the same mailbox has renamed. */
static struct strings commits_of(const char *text)
{
    enum { HASH_DIGITS = 40 };
    struct strings commits = {0};
    for (const char *next = text; (next = strstr(next, "\nFrom "));) {
        const char *commit = text_slice(text, (size_t)(++next - text));
        if (strspn(next + strlen("From "), "0123456789abcdef") >= HASH_DIGITS &&
            patch_names(commit).count && patch_names(next).count) {
            strings_add(&commits, commit);
            text = next;
        }
    }
    strings_add(&commits, text);
    return commits;
}

/* What a patch made below a link would be written wherever that leads. */
static bool stays_in_tree(const struct patched *patched, struct diag *diag)
{
    LIST_EACH (entry, patched->changed) {
        for (const char *slash = entry->path; (slash = strchr(slash, '/')); slash++) {
            const char *above = text_slice(entry->path, (size_t)(slash - entry->path));
            if (!index_find(&patched->files, above))
                continue;
            diag_error(diag, NULL, "a patch makes %s, but %s is a link or a file", entry->path,
                       above);
            return diag_remedy(diag, "name the folder that the link leads to");
        }
    }
    return true;
}

enum exit_code patch_series(struct patched *patched, const struct base *base, struct diag *diag)
{
    const char *scratch = path_join(base->work, PATCHING_FOLDER);
    *patched = (struct patched){base, path_join(scratch, "files"), .files = base->files};
    if (!tree_remove(scratch, diag) || !folder_make(patched->folder, diag))
        return EXIT_FAILED;
    if (!base->plan->sources.patches.count)
        return EXIT_OK;
    struct series state = {base, patched->folder, folders_of(&base->files)};
    LIST_EACH (patch, base->plan->sources.patches) {
        if (patch->shipped && !apply_shipped(&state, patch, patched, diag))
            return EXIT_FAILED;
        struct strings commits = patch->shipped ? (struct strings){0} : commits_of(patch->text);
        LIST_EACH (commit, commits) {
            enum exit_code code = apply(&state, patch->name, *commit, diag);
            if (code != EXIT_OK)
                return code;
        }
    }
    if (!index_scan(&patched->changed, patched->folder, INDEX_AS_IT_IS, &(struct index){0}, diag))
        return EXIT_FAILED;
    patched->files = (struct index){0};
    LIST_EACH (entry, base->files)
        if (!map_get(state.copied, entry->path) && !index_find(&patched->changed, entry->path))
            *LIST_ADD(patched->files) = *entry;
    LIST_EACH (entry, patched->changed)
        *LIST_ADD(patched->files) = *entry;
    index_sort(&patched->files);
    return stays_in_tree(patched, diag) ? EXIT_OK : EXIT_BAD_INPUT;
}

bool patched_copy(const struct patched *patched, const struct index_entry *entry, const char *to,
                  struct diag *diag)
{
    return index_find(&patched->changed, entry->path)
               ? entry_copy(entry, path_join(patched->folder, entry->path), to, diag)
               : base_copy(patched->base, entry, to, diag);
}
