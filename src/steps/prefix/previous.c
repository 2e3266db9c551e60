#include "steps/prefix/previous.h"

#include "engine/lock.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/prefix/site.h"

const char *previous_path(const char *prefix)
{
    return beside_prefix(prefix, "previous");
}

bool previous_keep(const char *prefix, const char *replaced, struct diag *diag)
{
    if (!manifest_read(replaced))
        return tree_remove(replaced, diag);
    return tree_remove(previous_path(prefix), diag) &&
           file_rename(replaced, previous_path(prefix), diag);
}

static bool can_restore(const char *prefix, struct prefix *now, struct diag *diag)
{
    struct prefix before;
    if (!manifest_read(previous_path(prefix))) {
        diag_error(diag, NULL, "no earlier install is kept for %s", prefix);
        return diag_remedy(diag, "one is kept from the time that it is replaced until the next "
                                 "install, or `llboot clean`");
    }
    if (!prefix_examine(&before, previous_path(prefix), NULL, diag) ||
        !prefix_examine(now, prefix, NULL, diag))
        return false;
    struct strings faults = before.missing.count || !json_get(before.manifest, "sha256")
                                ? before.missing
                                : before.damaged;
    if (faults.count) {
        diag_error(diag, NULL, "in the earlier install, %s is missing or has changed",
                   strings_summary(faults));
        return diag_remedy(diag, "build it again from its recipe: %s/" RECIPE_PATH, before.path);
    }
    faults = now->foreign.count || !json_get(now->manifest, "sha256") ? now->foreign : now->damaged;
    if (!faults.count)
        return true;
    diag_error(diag, NULL, "%s has files that are not as llboot put them there, such as %s", prefix,
               faults.items[0]);
    return diag_remedy(diag, "move them away first; the next install would delete them");
}

enum exit_code previous_restore(const char *prefix, struct diag *diag)
{
    struct prefix now;
    if (!path_is_folder(prefix)) {
        diag_error(diag, NULL, "%s is not a folder", prefix);
        diag_remedy(diag, "name the prefix of an install");
        return EXIT_BAD_INPUT;
    }
    if (!lock_take_prefix(prefix, diag))
        return EXIT_FAILED;
    if (!can_restore(prefix, &now, diag))
        return EXIT_CHECK_FAILED;
    now.damaged.count = 0;
    return site_carry_over(&now, previous_path(prefix), prefix, diag) &&
                   folder_exchange(previous_path(prefix), path_real(prefix), diag)
               ? EXIT_OK
               : EXIT_FAILED;
}

bool previous_remove(const char *prefix, long long *freed, struct diag *diag)
{
    const char *path = previous_path(prefix);
    if (!path_exists(path))
        return true;
    *freed += folder_disk_usage(path);
    return lock_take_prefix(prefix, diag) && tree_remove(path, diag);
}
