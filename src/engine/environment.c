#include "engine/environment.h"

#include "host/gpu/detect.h"
#include "os/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool holds_another_llvm(const struct plan *plan, const char *folder)
{
    const char *host = plan->installation.host_cc ? path_real(plan->installation.host_cc) : NULL;
    if (host && text_starts(path_name(host), "clang") &&
        path_below(folder, path_parent(path_parent(host))))
        return false;
    return (plan->prefix && path_below(folder, plan->prefix)) ||
           path_glob(folder, "{lib{LLVM,clang,MLIR,omp,c++.,c++abi}*so*,../" MANIFEST_PATH
                             ",../../" MANIFEST_PATH "}")
               .count;
}

static struct strings library_path(const struct plan *plan, bool of_llvm)
{
    struct strings all =
                       text_split(getenv("LD_LIBRARY_PATH") ? getenv("LD_LIBRARY_PATH") : "", ":"),
                   chosen = {0};
    LIST_EACH (folder, all)
        if (holds_another_llvm(plan, *folder) == of_llvm)
            strings_add(&chosen, *folder);
    return chosen;
}

struct strings environment_other_llvms(const struct plan *plan)
{
    return library_path(plan, true);
}

/* The loader searches LD_LIBRARY_PATH before a program's own run path. It is never left empty,
 * which would mean the current folder. */
static const char *value_for_steps(const struct plan *plan, const char *name)
{
    if (!text_equal(name, "LD_LIBRARY_PATH"))
        return getenv(name);
    struct strings kept = library_path(plan, false);
    return kept.count ? strings_join(kept, ":") : path_parent(path_join(plan->work, SELF_PATH));
}

struct strings environment_for(const struct plan *plan, const struct step *step)
{
    /* The last two are how modules and conda say where the declared libraries are. */
    static const char *const kept[] = {
        "PATH",
        "HOME",
        "USER",
        "LOGNAME",
        "TMPDIR",
        "CUDA_VISIBLE_DEVICES",
        "CUDA_DEVICE_ORDER",
        "ROCR_VISIBLE_DEVICES",
        "LLBOOT_SLICE_TESTS",
        "CMAKE_PREFIX_PATH",
        "PKG_CONFIG_PATH",
    };
    struct strings environment =
        STRINGS("LC_ALL=C.UTF-8", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1",
                text_format("CMAKE_BUILD_PARALLEL_LEVEL=%ld", plan_ninja_jobs(plan)));
    struct strings names = {0};
    strings_add_all(&names, plan->keep_environment);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        strings_add_once(&names, kept[i]);
    for (char **variable = environ; plan->ccache && *variable; variable++)
        if (fnmatch("@(CCACHE_*|XDG_CACHE_HOME|XDG_CONFIG_HOME)=*", *variable, FNM_EXTMATCH) == 0)
            strings_add_once(&names, text_slice(*variable, strcspn(*variable, "=")));
    LIST_EACH (name, names)
        if (getenv(*name))
            strings_add(&environment, text_format("%s=%s", *name, value_for_steps(plan, *name)));
    if (step && step_has(step, ON_GPU) && !strings_have(names, "LD_LIBRARY_PATH") &&
        gpu_driver_folders().count)
        strings_add(&environment,
                    text_format("LD_LIBRARY_PATH=%s", strings_join(gpu_driver_folders(), ":")));
    if (step)
        strings_add_all(&environment, step->env);
    return environment;
}

struct strings environment_dropped(struct strings environment)
{
    struct strings dropped = {0};
    for (char **variable = environ; *variable; variable++)
        if (!strings_have(environment, *variable))
            strings_add(&dropped, text_slice(*variable, strcspn(*variable, "=")));
    strings_sort(&dropped);
    return dropped;
}
