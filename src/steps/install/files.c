#include "steps/install/files.h"

#include "engine/explain.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/stage/ninja.h"

#include <string.h>

static bool run(struct command command, const char *destination, struct diag *diag)
{
    command.environment = STRINGS(text_format("DESTDIR=%s", destination));
    struct outcome outcome = process_capture(&command);
    fputs(outcome.output, stdout);
    /* LLVM installs the runtimes with a second CMake, and ignores how that ends. */
    if (outcome.status == 0 && !strstr(outcome.output, "CMake Error"))
        return true;
    diag_error(diag, NULL, "CMake could not install:\n%s", explain_excerpt(outcome.output));
    explain_cause(outcome.output, diag);
    return false;
}

/* Ninja is only asked for the commands, so that nothing is built after the tests. */
static bool install_target(const struct plan *plan, const char *target, const char *destination,
                           struct diag *diag)
{
    struct strings lines =
        ninja_commands(plan->ninja, plan_last_stage(plan)->folder, target, false);
    size_t count = 0;
    LIST_EACH (line, lines) {
        if (!strstr(*line, "cmake_install.cmake"))
            continue;
        if (!run(ninja_command_parse(*line, NULL), destination, diag))
            return false;
        count++;
    }
    return count || diag_error(diag, NULL, "this LLVM's target %s installs nothing", target);
}

/* `verify` passes over the programs that are not there. */
static bool has_all_programs(const struct plan *plan, const char *root, struct diag *diag)
{
    LIST_EACH (name, plan->installation.distribution) {
        const char *program = path_join("bin", *name);
        if (path_exists(path_join(plan_last_stage(plan)->folder, program)) &&
            !path_exists(path_join(root, program))) {
            diag_error(diag, NULL, "the component %s was installed, and %s is missing", *name,
                       program);
            return diag_remedy(diag, "if it is a link to another tool, add that one to components");
        }
    }
    return true;
}

static bool install_components(const struct plan *plan, const char *destination, struct diag *diag)
{
    LIST_EACH (target, plan_last_stage(plan)->targets)
        if (!install_target(plan, text_format("install-%s", *target), destination, diag))
            return false;
    return has_all_programs(plan, text_format("%s%s", destination, plan->prefix), diag);
}

/* Tests leave them in folders that CMake installs whole, and they name the work directory. */
static bool remove_python_caches(const char *root, struct diag *diag)
{
    struct strings files = folder_files(root, NULL);
    LIST_EACH (file, files)
        if (text_equal(path_name(path_parent(*file)), "__pycache__") &&
            !tree_remove(path_join(root, path_parent(*file)), diag))
            return false;
    return true;
}

bool files_install(const struct plan *plan, const char *destination, struct diag *diag)
{
    struct command whole = {
        STRINGS(plan->installation.cmake, "--install", plan_last_stage(plan)->folder)};
    return (plan->installation.distribution.count ? install_components(plan, destination, diag)
                                                  : run(whole, destination, diag)) &&
           remove_python_caches(destination, diag);
}
