#include "steps/source/sync.h"

#include "host/git.h"
#include "model/layout.h"
#include "model/reach.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/stored.h"
#include "steps/action.h"
#include "steps/source/rescue.h"
#include "steps/stage/folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct tree {
    const char *work, *root;
    struct index written; /* by llboot */
    struct index now;
};

static bool tree_open(struct tree *tree, const char *work, struct diag *diag)
{
    *tree =
        (struct tree){work, path_join(work, TREE_FOLDER), index_load(path_join(work, TREE_INDEX))};
    return index_scan(&tree->now, tree->root, INDEX_AS_IT_IS, &tree->written, diag);
}

/* What a sync that was cut short has touched is no one's edit. */
static struct strings edits_in(const struct tree *tree, const struct index *wanted)
{
    struct index pending = index_load(path_join(tree->work, PENDING_INDEX));
    struct strings changed = index_changes(&tree->written, &tree->now), edits = {0};
    LIST_EACH (path, changed)
        if (tree->now.count && !index_find(&pending, *path) &&
            !index_entries_match(index_find(&tree->now, *path), index_find(wanted, *path)))
            strings_add(&edits, *path);
    return edits;
}

/* What Ninja and CMake would not notice: a new header that hides another, a changed default of a
 * setting that is in the cache, and a new file for the runtimes' own CMake to find. A stage
 * with no build.ninja is built again even if its key is the same, as after an edit in the tree. */
static bool warn_stages(const struct tree *tree, const struct index *wanted, struct strings changes,
                        bool incremental, struct diag *diag)
{
    struct invalidation invalidation = {0};
    bool settings = false, listing = false, configure = false;
    LIST_EACH (path, changes) {
        bool added = !index_find(&tree->now, *path);
        if (added)
            strings_add(&invalidation.added, *path);
        settings |= text_ends(*path, "CMakeLists.txt") || text_ends(*path, ".cmake");
        bool comes_or_goes = added || !index_find(wanted, *path);
        listing |= comes_or_goes;
        configure |=
            !incremental || !cmake_ignores(*path) ||
            (comes_or_goes && path_is_of_kind(*path, "compiled") && !strstr(*path, "/test/"));
    }
    struct strings stages = path_glob(tree->work, STAGE_FOLDERS);
    LIST_EACH (stage, stages)
        if ((configure && !tree_remove(path_join(*stage, "build.ninja"), diag)) ||
            (invalidation.added.count && !stage_invalidate(*stage, invalidation, diag)) ||
            (listing && !stage_forget_runtime_settings(*stage, diag)) ||
            (settings && !stage_forget_settings(*stage, diag)))
            return false;
    return true;
}

static bool mark_pending(const char *work, struct strings changes, struct diag *diag)
{
    const char *path = path_join(work, PENDING_INDEX);
    struct index before = index_load(path), pending = {0};
    LIST_EACH (entry, before)
        *LIST_ADD(pending) = *entry;
    LIST_EACH (changed, changes)
        if (!index_find(&before, *changed))
            LIST_ADD(pending)->path = *changed;
    index_sort(&pending);
    return index_save(path, &pending, diag);
}

/* A first tree is the unpacked archive itself, which spares copying it. */
static bool adopt_unpacked(struct tree *tree, const struct base *base, struct diag *diag)
{
    const char *unpacked = path_join(tree->work, UNPACKED_FOLDER);
    if (base->folder || tree->now.count || !path_is_folder(unpacked))
        return true;
    if (!index_scan(&tree->now, unpacked, INDEX_AS_IT_IS, &base->files, diag))
        return false;
    LIST_EACH (entry, tree->now) {
        char *path = path_join(unpacked, entry->path);
        struct stat status;
        if (utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW) != 0 || lstat(path, &status) != 0)
            return diag_errno(diag, "set the time of", path);
        index_entry_stamp(entry, &status);
        mem_free(path);
    }
    return tree_remove(tree->root, diag) && file_rename(unpacked, tree->root, diag);
}

static bool write_changes(const struct tree *tree, struct patched *wanted, struct diag *diag)
{
    LIST_EACH (entry, tree->now) {
        if (index_find(&wanted->files, entry->path))
            continue;
        const char *path = path_join(tree->root, entry->path);
        if (!tree_remove(path, diag))
            return false;
        folder_prune(path, tree->root);
    }
    struct index written = {0};
    LIST_EACH (entry, wanted->files) {
        const struct index_entry *old = index_find(&tree->now, entry->path);
        if (index_entries_match(old, entry)) {
            *LIST_ADD(written) = *old;
            continue;
        }
        const char *path = path_join(tree->root, entry->path);
        struct stat status;
        if (!patched_copy(wanted, entry, path, diag) ||
            (lstat(path, &status) != 0 && !diag_errno(diag, "read", path)))
            return false;
        *LIST_ADD(written) = *entry;
        index_entry_stamp(&written.items[written.count - 1], &status);
    }
    return folder_sync(tree->root, diag) &&
           index_save(path_join(tree->work, TREE_INDEX), &written, diag);
}

static bool describe(const struct patched *wanted, struct diag *diag)
{
    const struct base *base = wanted->base;
    const struct index_entry *top = index_find(&base->files, "llvm/CMakeLists.txt");
    json_object *tree = stored_new("tree");
    json_put_text(tree, "digest", index_digest(&wanted->files));
    const struct sources *sources = &base->plan->sources;
    const char *date =
        sources->commit ? git_ask(sources->repository, STRINGS("show", "-s", "--no-show-signature",
                                                               "--format=%ct", sources->commit))
                        : NULL;
    json_put_int(tree, "source_date",
                 date  ? strtoll(date, NULL, 10)
                 : top ? top->modified / SECOND
                       : 0);
    bool patched = sources->patches.count && !sources->patches.items[0].shipped;
    json_put_text(tree, "commit", sources->commit ? sources->commit : sources->head);
    json_put_bool(tree, "modified",
                  patched || (!sources->commit && sources->head &&
                              !git_is_clean(sources->folder, sources->head)));
    json_put_strings(tree, "patches_left_out", wanted->left_out);
    if (!base->folder)
        json_put(tree, "origin", stored_peek(path_join(base->work, ARCHIVE_FILE), "origin"));
    return index_save(path_join(base->work, BASE_INDEX), &base->files, diag) &&
           stored_write(path_join(base->work, TREE_FILE), tree, diag);
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    (void)step;
    const char *work = plan->work;
    struct tree tree;
    struct base base;
    struct patched wanted;
    const struct sources *sources = &plan->sources;
    if ((sources->commit &&
         !git_check_out(sources->repository, sources->commit, sources->folder, diag)) ||
        !tree_open(&tree, work, diag) || !base_open(&base, plan, diag))
        return EXIT_FAILED;
    base.in_tree = &tree.now;
    enum exit_code code = patch_series(&wanted, &base, diag);
    if (code != EXIT_OK)
        return code;

    struct strings edits = edits_in(&tree, &wanted.files),
                   changes = index_changes(&tree.now, &wanted.files), touched = {0};
    strings_add_all(&touched, changes);
    if (!tree.now.count && !base.folder) /* see adopt_unpacked() */
        strings_add_all(&touched, index_changes(&wanted.files, &base.files));
    bool ok =
        (!edits.count || rescue_edits(&wanted, &tree.now, edits, diag)) &&
        warn_stages(&tree, &wanted.files, changes, plan->incremental, diag) &&
        mark_pending(work, touched, diag) && adopt_unpacked(&tree, &base, diag) &&
        write_changes(&tree, &wanted, diag) && describe(&wanted, diag) &&
        tree_remove_all(STRINGS(path_join(work, PENDING_INDEX), path_join(work, PATCHING_FOLDER),
                                path_join(work, UNPACKED_FOLDER)),
                        diag);
    printf("%zu of %zu files changed\n", changes.count, wanted.files.count);
    return ok ? EXIT_OK : EXIT_FAILED;
}

static const char *folder_outdated(const struct plan *plan)
{
    struct diag found = {0};
    struct base base;
    if (!base_open(&base, plan, &found))
        return found.messages.items[0].what;
    struct index before = index_load(path_join(plan->work, BASE_INDEX));
    struct strings changed = index_changes(&before, &base.files);
    return changed.count ? text_format("%s changed", strings_summary(changed)) : NULL;
}

static bool tree_is_as_written(const char *work)
{
    struct tree tree;
    struct diag ignored = {0};
    if (!tree_open(&tree, work, &ignored) || !tree.now.count ||
        index_changes(&tree.written, &tree.now).count)
        return false;
    if (tree.now.refreshed)
        index_save(path_join(work, TREE_INDEX), &tree.now, &ignored);
    return true;
}

/* Each has 150,000 files, so the two are read side by side. A Slurm job builds the folder as it was
 * submitted. */
static const char *outdated(const struct plan *plan, const struct step *step)
{
    (void)step;
    pid_t child = process_fork();
    if (child == 0)
        _exit(tree_is_as_written(plan->work) ? EXIT_OK : EXIT_FAILED);
    const char *reason = plan->sources.folder && !plan->sources.commit && !plan->slurm_job
                             ? folder_outdated(plan)
                             : NULL;
    bool intact = process_wait(child, 0).status == 0;
    return reason || intact ? reason : text_format("%s was changed", plan->source);
}

static bool conclude(const struct plan *plan, const struct step *step, struct aftermath *aftermath,
                     struct diag *diag)
{
    (void)step;
    (void)diag;
    aftermath->result = sync_digest(plan->work);
    return true;
}

const struct action patch_action = {run, outdated, .conclude = conclude};

bool sync_is_intact(const char *work, struct diag *diag)
{
    struct tree tree;
    if (!tree_open(&tree, work, diag))
        return false;
    LIST_EACH (entry, tree.written) {
        if (index_entries_match(entry, index_find(&tree.now, entry->path)))
            continue;
        diag_error(diag, NULL, "%s was edited in %s during the build", entry->path, tree.root);
        return diag_remedy(diag, "run the same command again, which saves that edit and undoes it");
    }
    return true;
}

const char *sync_digest(const char *work)
{
    const char *digest = json_text(stored_peek(path_join(work, TREE_FILE), "tree"), "digest");
    return digest ? digest : "";
}
