/* The commands on an installed toolchain. */
#include "cli/commands.h"

#include "cli/load.h"
#include "model/checks.h"
#include "os/pack.h"
#include "os/path.h"
#include "steps/install/package.h"
#include "steps/prefix/prefix.h"
#include "steps/verify/verify.h"

static const char *path_flag(const struct arguments *arguments, const char *name)
{
    const char *typed = json_text(arguments->own, name);
    return typed ? path_absolute(typed, NULL) : NULL;
}

static bool can_be_written(const char *archive, struct diag *diag)
{
    return pack_stem(archive, diag) &&
           (path_is_folder(path_parent(archive)) ||
            diag_error(diag, NULL, "there is no folder %s to write %s in", path_parent(archive),
                       path_name(archive)));
}

enum exit_code command_verify(const struct arguments *arguments, struct diag *diag)
{
    const char *prefix = path_absolute(arguments->operands.items[0], NULL);
    struct verify_extras extras = {path_flag(arguments, "with"), path_flag(arguments, "bundle")};
    if (!path_is_folder(prefix)) {
        diag_error(diag, NULL, "%s is not a folder", prefix);
        diag_remedy(diag, "name the folder that holds the toolchain's bin/");
    }
    if (extras.project && !path_exists(path_join(extras.project, "CMakeLists.txt"))) {
        diag_error(diag, "--with", "%s has no CMakeLists.txt", extras.project);
        diag_remedy(diag, "name the top folder of a CMake project");
    }
    if (extras.bundle && !json_flag(arguments->own, "replace"))
        pack_name_is_free(extras.bundle, diag);
    if ((extras.bundle && !can_be_written(extras.bundle, diag)) || diag->failed)
        return EXIT_BAD_INPUT;
    json_object *checks = verify_toolchain(prefix, extras, diag);
    if (!checks)
        return EXIT_FAILED;
    fputs(json_flag(arguments->own, "json") ? json_pretty(checks) : checks_text(checks, false),
          stdout);
    return checks_passed(checks) ? EXIT_OK : EXIT_CHECK_FAILED;
}

enum exit_code command_package(const struct arguments *arguments, struct diag *diag)
{
    const char *prefix = load_prefix(arguments, diag), *path = path_flag(arguments, "output");
    json_object *manifest = prefix ? manifest_read(prefix) : NULL;
    if (prefix && !manifest) {
        diag_error(diag, NULL, "%s has no " MANIFEST_PATH ", so llboot did not install there",
                   prefix);
        diag_remedy(diag, "name the prefix of a finished `llboot build`");
    }
    if (!manifest)
        return EXIT_BAD_INPUT;
    if (!path || path_is_folder(path))
        path = path_absolute(text_format("%s.tar.zst", package_name(manifest)), path);
    if (!can_be_written(path, diag))
        return EXIT_BAD_INPUT;
    json_object *description = json_new();
    enum exit_code code =
        package_write(prefix, path, json_flag(arguments->own, "replace"), description, diag);
    if (code == EXIT_OK)
        fputs(json_flag(arguments->own, "json") ? json_pretty(description)
                                                : package_text(description),
              stdout);
    return code;
}
