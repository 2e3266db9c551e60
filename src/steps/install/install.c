/* The steps `install` and `verify`. A toolchain is installed beside the prefix and verified
 * there. It then changes places with the old one, which is kept until the new one has passed
 * in its final place: a broken toolchain never replaces a working one. */
#include "steps/action.h"

#include "engine/lock.h"
#include "engine/tell.h"
#include "model/checks.h"
#include "os/access.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "steps/install/drivers.h"
#include "steps/install/files.h"
#include "steps/install/manifest.h"
#include "steps/install/symbols.h"
#include "steps/install/use.h"
#include "steps/prefix/previous.h"
#include "steps/prefix/site.h"
#include "steps/source/sync.h"
#include "steps/verify/verify.h"

#include <unistd.h>

struct places {
    const char *prefix;
    const char *staging; /* the new toolchain is below this, under its whole path */
    const char *old;     /* until the new one is verified; a plain file if there was no prefix */
};

static struct places places_of(const char *prefix)
{
    return (struct places){path_exists(prefix) ? path_real(prefix) : prefix,
                           beside_prefix(prefix, "new"), beside_prefix(prefix, "old")};
}

/* The table is filled before the toolchain takes its place, and shown afterwards. What GPU nodes
 * have recorded of the same files stays. */
static bool keep_table(const char *root, const struct plan *plan, struct verification *found,
                       struct diag *diag)
{
    struct offload_table earlier = prefix_table(plan->prefix),
                         here = table_from_json(json_get(found->checks, "offload"));
    if (!found->table.cells.count)
        return true;
    if (text_equal(earlier.toolchain, found->table.toolchain)) {
        table_merge(&found->table, &earlier);
        table_merge(&found->table, &here);
    }
    return prefix_write_table(root, &found->table, diag);
}

/* A failure is always shown; a pass only once the toolchain is in place, and otherwise just logged.
 */
static bool check(const char *root, const struct plan *plan, bool in_place, struct diag *diag)
{
    struct verification found;
    struct verify_extras extras = {
        .work = plan->work, .jobs = (long)plan->jobs, .without_table = in_place};
    if (!verify_toolchain(&found, root, extras, diag) || !keep_table(root, plan, &found, diag))
        return false;
    struct offload_table table = prefix_table(root);
    if (table.cells.count)
        fields_write(json_put_object(found.checks, "offload"), offload_table_fields, &table);
    const char *text =
        text_format("%s%s", checks_text(found.checks, false), table_text(&table, false));
    if (in_place || !checks_passed(found.checks))
        tell(text);
    else
        puts(text);
    return stored_write(path_join(plan->work, VERIFY_FILE), found.checks, diag) &&
           checks_passed(found.checks);
}

static bool stage_files(const struct places *places, const char *root, const struct plan *plan,
                        struct diag *diag)
{
    if (!tree_remove(places->staging, diag) || !folder_make(root, diag) ||
        (path_exists(places->prefix) && !access_copy(places->prefix, root, diag)))
        return false;
    return files_install(plan, places->staging, diag);
}

static bool swap_in(const struct places *places, const char *root, struct diag *diag)
{
    if (!path_exists(places->prefix))
        return (path_exists(places->old) || file_write(places->old, "", diag)) &&
               file_rename(root, places->prefix, diag);
    /* If an older one is still kept, the one in the prefix was never verified in place. */
    return folder_exchange(root, places->prefix, diag) &&
           (path_exists(places->old) || file_rename(root, places->old, diag));
}

static bool fill(const struct places *places, const char *root, const struct plan *plan,
                 struct diag *diag)
{
    return stage_files(places, root, plan, diag) && symbols_split(root, plan, diag) &&
           drivers_set_up(root, plan, diag) && use_write_files(root, plan, diag) &&
           site_write_stubs(root, diag) && manifest_write(root, plan, diag) &&
           symbols_pack(root, plan, diag);
}

static enum exit_code replace(const struct places *places, const char *root,
                              const struct plan *plan, struct diag *diag)
{
    const char *work = plan->work;
    struct prefix old, now;
    struct diag carried = {0};
    if (!prefix_is_replaceable(&old, plan, diag))
        return EXIT_CHECK_FAILED;
    if (!site_carry_over(&old, root, work, &carried) ||
        (path_exists(places->prefix) && !access_copy(places->prefix, root, &carried))) {
        diag_append(diag, &carried);
        return EXIT_FAILED;
    }
    if (!check(root, plan, false, diag)) {
        diag_error(diag, NULL, "the new toolchain does not work, so %s is left as it was",
                   places->prefix);
        return EXIT_CHECK_FAILED;
    }
    if (!prefix_is_replaceable(&now, plan, diag))
        return EXIT_CHECK_FAILED;
    if (index_changes(&old.files, &now.files).count) {
        diag_error(diag, NULL, "%s was changed during the install, and is left as it is",
                   places->prefix);
        diag_remedy(diag, "run the same command again");
        return EXIT_CHECK_FAILED;
    }
    diag_append(diag, &carried);
    return folder_sync(root, diag) && swap_in(places, root, diag) &&
                   file_copy(path_join(places->prefix, MANIFEST_PATH),
                             path_join(work, RECEIPT_FILE), 0666, diag)
               ? EXIT_OK
               : EXIT_FAILED;
}

static enum exit_code run_install(const struct plan *plan, const struct step *step,
                                  struct diag *diag)
{
    (void)step;
    struct places places = places_of(plan->prefix);
    const char *root = text_format("%s%s", places.staging, plan->prefix);
    if (!lock_take_prefix(places.prefix, diag))
        return EXIT_FAILED;
    if (!sync_is_intact(plan->work, diag))
        return EXIT_CHECK_FAILED;
    enum exit_code code =
        fill(&places, root, plan, diag) ? replace(&places, root, plan, diag) : EXIT_FAILED;
    /* After a swap that failed halfway, the old toolchain may be in there. */
    if (code == EXIT_FAILED && path_exists(text_format("%s.aside", root)))
        return code;
    return tree_remove(places.staging, diag) ? code : EXIT_FAILED;
}

static bool has_new_work(const struct prefix *prefix, const char *since)
{
    struct stat swap = {0};
    lstat(since, &swap);
    LIST_EACH (entry, prefix->files)
        if (entry->modified > nanoseconds(swap.st_ctim) && text_starts(entry->path, SITE_FOLDER))
            return true;
    return prefix->foreign.count || prefix->edited.count;
}

/* Unless someone has added to the new toolchain meanwhile. */
static bool roll_back(const struct places *places, const struct plan *plan, struct diag *diag)
{
    const char *work = plan->work;
    struct prefix now;
    if (!path_exists(places->old) || !prefix_examine(&now, places->prefix, work, diag) ||
        has_new_work(&now, places->old) || !tree_remove(path_join(work, RECEIPT_FILE), diag))
        return false;
    bool moved = path_is_folder(places->old)
                     ? folder_exchange(places->old, places->prefix, diag)
                     : unlink(places->old) == 0 && file_rename(places->prefix, places->old, diag);
    return moved && tree_remove(places->old, diag);
}

static enum exit_code run_verify(const struct plan *plan, const struct step *step,
                                 struct diag *diag)
{
    (void)step;
    struct places places = places_of(plan->prefix);
    if (!lock_take_prefix(places.prefix, diag))
        return EXIT_FAILED;
    if (!file_equal(path_join(places.prefix, MANIFEST_PATH), path_join(plan->work, RECEIPT_FILE))) {
        diag_error(diag, NULL, "%s no longer holds this build's toolchain", places.prefix);
        diag_remedy(diag, "run `llboot build` to install it again");
        return EXIT_CHECK_FAILED;
    }
    if (check(plan->prefix, plan, true, diag))
        return previous_keep(places.prefix, places.old, diag) ? EXIT_OK : EXIT_FAILED;
    diag_error(diag, NULL, "the toolchain in %s does not work", places.prefix);
    if (roll_back(&places, plan, diag))
        diag_note(diag, NULL, "the prefix is back as it was before this install");
    return EXIT_CHECK_FAILED;
}

static const char *install_outdated(const struct plan *plan, const struct step *step)
{
    (void)step;
    return prefix_fault(plan);
}

/* Every install must be verified in its place, even one of the same files. */
static bool conclude_install(const struct plan *plan, const struct step *step,
                             struct aftermath *aftermath, struct diag *diag)
{
    (void)plan;
    (void)step;
    (void)diag;
    aftermath->result = text_format("installed at %lld", file_clock());
    return true;
}

const struct action install_action = {run_install, install_outdated, .conclude = conclude_install};
const struct action verify_action = {run_verify};
