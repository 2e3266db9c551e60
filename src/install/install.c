#include "install/install.h"

#include "install/drivers.h"
#include "install/manifest.h"
#include "install/use.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/store.h"
#include "report/checks.h"
#include "run/explain.h"
#include "run/progress.h"
#include "verify/verify.h"

#include <fcntl.h>
#include <string.h>

struct places {
    const char *prefix;
    const char *staging; /* the new toolchain is below this, under its whole path */
    const char *old;
};

static struct places places_of(const char *prefix)
{
    const char *real = path_exists(prefix) ? path_real(prefix) : prefix; /* a link stays a link */
    const char *stem = text_format("%s/.%s.llboot", path_parent(real), path_name(real));
    return (struct places){real, text_format("%s-new", stem), text_format("%s-old", stem)};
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
    json_object *checks = verify_toolchain(root, (struct verify_extras){0}, diag);
    if (!checks)
        return false;
    if (show || !checks_passed(checks))
        progress_show(checks_text(checks, false));
    else
        puts(checks_text(checks, false));
    return store_write(path_join(json_text(plan, "work"), VERIFY_FILE), checks, diag) &&
           checks_passed(checks);
}

static bool stage_files(const struct places *places, json_object *with, struct diag *diag)
{
    if (!tree_remove(places->staging, diag) || !folder_make(places->staging, diag))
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
        return file_rename(root, places->prefix, diag);
    /* If an older one is still kept, the one in the prefix was never verified in place. */
    return exchange(root, places->prefix, diag) &&
           (path_exists(places->old) || file_rename(root, places->old, diag));
}

enum exit_code step_install(json_object *plan, json_object *with, struct diag *diag)
{
    struct places places = places_of(json_text(with, "prefix"));
    const char *root = text_format("%s%s", places.staging, json_text(with, "prefix"));
    if (!prefix_is_replaceable(places.prefix, diag))
        return EXIT_CHECK_FAILED;
    enum exit_code code = EXIT_JOB_FAILED;
    if (stage_files(&places, with, diag) && drivers_set_up(root, plan, with, diag) &&
        use_write_files(root, plan, with, diag) && manifest_write(root, plan, with, diag)) {
        if (!check(root, plan, false, diag)) {
            diag_error(diag, NULL, "the new toolchain does not work, so %s is left as it was",
                       places.prefix);
            code = EXIT_CHECK_FAILED;
        } else if (prefix_is_replaceable(places.prefix, diag) && swap_in(&places, root, diag) &&
                   file_copy(path_join(places.prefix, MANIFEST_PATH),
                             path_join(json_text(plan, "work"), RECEIPT_FILE), 0666, diag)) {
            code = EXIT_OK;
        }
    }
    /* After a swap that failed halfway, the old toolchain may be in there. */
    if (code == EXIT_JOB_FAILED && path_exists(text_format("%s.aside", root)))
        return code;
    return tree_remove(places.staging, diag) ? code : EXIT_JOB_FAILED;
}

enum exit_code step_verify(json_object *plan, json_object *with, struct diag *diag)
{
    struct places places = places_of(json_text(with, "prefix"));
    if (check(json_text(with, "prefix"), plan, true, diag))
        return tree_remove(places.old, diag) ? EXIT_OK : EXIT_JOB_FAILED;
    diag_error(diag, NULL, "the toolchain in %s does not work", places.prefix);
    if (path_exists(places.old) && prefix_is_replaceable(places.prefix, diag) &&
        tree_remove(path_join(json_text(plan, "work"), RECEIPT_FILE), diag) &&
        exchange(places.old, places.prefix, diag) && tree_remove(places.old, diag))
        diag_note(diag, NULL, "the prefix is back as it was before this install");
    return EXIT_CHECK_FAILED;
}
