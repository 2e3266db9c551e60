#include "stage/prepare.h"

#include "compile/identity.h"
#include "install/driver_config.h"
#include "os/file.h"
#include "os/path.h"
#include "stage/folder.h"
#include "stage/outside.h"
#include "stage/visit.h"

static bool pin_gcc(json_object *with, struct diag *diag)
{
    const char *gcc = json_text(with, "gcc_folder"),
               *bin = path_join(json_text(with, "folder"), "bin");
    if (!gcc)
        return true;
    struct strings flags = STRINGS(text_format("--gcc-install-dir=%s", gcc));
    if (json_flag(with, "flang") && !driver_config_write(bin, flags, STRINGS("flang"), diag))
        return false;
    if (json_text(with, "sysroot"))
        strings_add(&flags, text_format("--dyld-prefix=%s", json_text(with, "sysroot")));
    return driver_config_write(bin, flags, STRINGS("clang", "clang++"), diag);
}

enum exit_code step_prepare(json_object *plan, json_object *with, struct diag *diag)
{
    const char *folder = json_text(with, "folder"), *tree = json_text(plan, "source");
    struct strings compilers = json_strings(with, "compilers"),
                   toolchain = json_strings(with, "environment"), tools = {0};
    LIST_EACH (compiler, compilers) {
        const char *identity = compiler_identity(json_text(plan, "work"), *compiler);
        strings_add(&toolchain, identity ? identity : "missing");
        strings_add_all(&tools, compiler_files(*compiler));
    }
    strings_add_all(&tools, linker_files(compilers.items[0]));
    bool ok = folder_make(folder, diag) && visit_recover(folder, tree, diag) &&
              outside_catch_up(folder, tree, strings_join(toolchain, "\n"), tools, diag) &&
              stage_forget_settings(folder, diag) && pin_gcc(with, diag);
    return ok ? EXIT_OK : EXIT_JOB_FAILED;
}
