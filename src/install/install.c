#include "install/install.h"

#include "install/drivers.h"
#include "install/manifest.h"
#include "install/site.h"
#include "install/use.h"
#include "os/access.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/store.h"
#include "report/checks.h"
#include "run/explain.h"
#include "run/lock.h"
#include "run/progress.h"
#include "source/sync.h"
#include "verify/verify.h"

#include <fcntl.h>
#include <string.h>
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

/* In one move where the file system can, so that the prefix is never missing. */
static bool exchange(const char *a, const char *b, struct diag *diag)
{
    if (renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0)
        return true;
    const char *aside = text_format("%s.aside", a);
    return file_rename(b, aside, diag) && file_rename(a, b, diag) && file_rename(aside, a, diag);
}

/* A failure is always shown; a pass only if `show` is set, and otherwise just logged. */
static bool check(const char *root, json_object *plan, bool show, struct diag *diag)
{
    json_object *checks =
        verify_toolchain(root, (struct verify_extras){.work = json_text(plan, "work")}, diag);
    if (!checks)
        return false;
    if (show || !checks_passed(checks))
        progress_show(checks_text(checks, false));
    else
        puts(checks_text(checks, false));
    return store_write(path_join(json_text(plan, "work"), VERIFY_FILE), checks, diag) &&
           checks_passed(checks);
}

static bool stage_files(const struct places *places, const char *root, json_object *with,
                        struct diag *diag)
{
    if (!tree_remove(places->staging, diag) || !folder_make(root, diag) ||
        (path_exists(places->prefix) && !access_copy(places->prefix, root, diag)))
        return false;
    struct command command = {
        .argv = STRINGS(json_text(with, "cmake"), "--install", json_text(with, "folder")),
        .environment = STRINGS(text_format("DESTDIR=%s", places->staging))};
    struct outcome outcome = process_capture(&command);
    fputs(outcome.output, stdout);
    /* LLVM installs the runtimes with a second CMake, and ignores how that ends. */
    if (outcome.status == 0 && !strstr(outcome.output, "CMake Error"))
        return true;
    diag_error(diag, NULL, "CMake could not install:\n%s", explain_excerpt(outcome.output));
    explain_cause(outcome.output, diag);
    return false;
}

static bool swap_in(const struct places *places, const char *root, struct diag *diag)
{
    if (!path_exists(places->prefix))
        return (path_exists(places->old) || file_write(places->old, "", diag)) &&
               file_rename(root, places->prefix, diag);
    /* If an older one is still kept, the one in the prefix was never verified in place. */
    return exchange(root, places->prefix, diag) &&
           (path_exists(places->old) || file_rename(root, places->old, diag));
}

static bool fill(const struct places *places, const char *root, json_object *plan,
                 json_object *with, struct diag *diag)
{
    return stage_files(places, root, with, diag) && drivers_set_up(root, plan, with, diag) &&
           use_write_files(root, plan, with, diag) && site_write_stubs(root, diag) &&
           manifest_write(root, plan, with, diag);
}

static enum exit_code replace(const struct places *places, const char *root, json_object *plan,
                              struct diag *diag)
{
    const char *work = json_text(plan, "work");
    struct prefix old, now;
    struct diag carried = {0};
    if (!prefix_is_replaceable(&old, plan, diag))
        return EXIT_CHECK_FAILED;
    if (!site_carry_over(&old, root, work, &carried) ||
        (path_exists(places->prefix) && !access_copy(places->prefix, root, &carried))) {
        diag_append(diag, &carried);
        return EXIT_JOB_FAILED;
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
               : EXIT_JOB_FAILED;
}

enum exit_code step_install(json_object *plan, json_object *with, struct diag *diag)
{
    struct places places = places_of(json_text(with, "prefix"));
    const char *root = text_format("%s%s", places.staging, json_text(with, "prefix"));
    if (!lock_take_prefix(places.prefix, diag))
        return EXIT_JOB_FAILED;
    if (!sync_is_intact(json_text(plan, "work"), diag))
        return EXIT_CHECK_FAILED;
    enum exit_code code = fill(&places, root, plan, with, diag) ? replace(&places, root, plan, diag)
                                                                : EXIT_JOB_FAILED;
    /* After a swap that failed halfway, the old toolchain may be in there. */
    if (code == EXIT_JOB_FAILED && path_exists(text_format("%s.aside", root)))
        return code;
    return tree_remove(places.staging, diag) ? code : EXIT_JOB_FAILED;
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
static bool roll_back(const struct places *places, json_object *plan, struct diag *diag)
{
    const char *work = json_text(plan, "work");
    struct prefix now;
    if (!path_exists(places->old) || !prefix_examine(&now, places->prefix, work, diag) ||
        has_new_work(&now, places->old) || !tree_remove(path_join(work, RECEIPT_FILE), diag))
        return false;
    bool moved = path_is_folder(places->old)
                     ? exchange(places->old, places->prefix, diag)
                     : unlink(places->old) == 0 && file_rename(places->prefix, places->old, diag);
    return moved && tree_remove(places->old, diag);
}

enum exit_code step_verify(json_object *plan, json_object *with, struct diag *diag)
{
    struct places places = places_of(json_text(with, "prefix"));
    if (!lock_take_prefix(places.prefix, diag))
        return EXIT_JOB_FAILED;
    if (!file_equal(path_join(places.prefix, MANIFEST_PATH),
                    path_join(json_text(plan, "work"), RECEIPT_FILE))) {
        diag_error(diag, NULL, "%s no longer holds this build's toolchain", places.prefix);
        diag_remedy(diag, "run `llboot build` to install it again");
        return EXIT_CHECK_FAILED;
    }
    if (check(json_text(with, "prefix"), plan, true, diag))
        return tree_remove(places.old, diag) ? EXIT_OK : EXIT_JOB_FAILED;
    diag_error(diag, NULL, "the toolchain in %s does not work", places.prefix);
    if (roll_back(&places, plan, diag))
        diag_note(diag, NULL, "the prefix is back as it was before this install");
    return EXIT_CHECK_FAILED;
}
