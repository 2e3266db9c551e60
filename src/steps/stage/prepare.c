/* The step stageN.prepare: an empty CMake cache, no output that is out of date for a reason which
 * Ninja cannot see, and the .cfg files that pin the host's GCC. */
#include "steps/action.h"

#include "launcher/identity.h"
#include "model/driver_config.h"
#include "model/quirks.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/stage/folder.h"
#include "steps/stage/outside.h"
#include "steps/stage/visit.h"

static bool pin_gcc(const struct stage *stage, struct diag *diag)
{
    if (!stage->gcc_folder)
        return true;
    const char *bin = path_join(stage->folder, "bin");
    struct strings flags = STRINGS(text_format("--gcc-install-dir=%s", stage->gcc_folder));
    if (stage->pins_flang && !driver_config_write(bin, flags, STRINGS("flang"), diag))
        return false;
    if (stage->sysroot)
        strings_add(&flags, text_format("--dyld-prefix=%s", stage->sysroot));
    return driver_config_write(bin, flags, STRINGS("clang", "clang++"), diag);
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    const struct stage *stage = plan_stage(plan, step->stage);
    struct strings compilers = STRINGS(stage->cc, stage->cxx), tools = linker_files(stage->cc),
                   toolchain = STRINGS(stage->hidden_inputs);
    strings_add_all(&toolchain, stage->environment);
    LIST_EACH (compiler, compilers) {
        const char *identity = compiler_identity(plan->work, *compiler);
        strings_add(&toolchain, identity ? identity : "missing");
        strings_add_all(&tools, compiler_files(*compiler));
    }
    bool ok =
        folder_make(stage->folder, diag) && visit_recover(stage->folder, plan->source, diag) &&
        outside_catch_up(stage->folder, plan->source, strings_join(toolchain, "\n"), tools, diag) &&
        stage_forget_settings(stage->folder, diag) && pin_gcc(stage, diag) &&
        (!stage->pruned || file_write(path_join(stage->folder, PRUNED_FILE),
                                      llvm_pruned_table(plan->llvm_version), diag));
    return ok ? EXIT_OK : EXIT_FAILED;
}

/* A Slurm job leaves other jobs' stages alone: its node may have other system files. */
static const char *outdated(const struct plan *plan, const struct step *step)
{
    return plan->slurm_job && !text_equal(plan->slurm_job, step->stage)
               ? NULL
               : outside_outdated(plan_stage(plan, step->stage)->folder);
}

const struct action prepare_action = {run, outdated};
