#include "run/workdir.h"

#include "base/data.h"
#include "base/facts.h"
#include "compile/cache.h"
#include "compile/remote.h"
#include "compile/settings.h"
#include "compile/shortcuts.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "os/store.h"
#include "plan/plan.h"
#include "run/edits.h"
#include "run/lock.h"

#include <string.h>

#define PLAN_FILE "plan.json"

enum exit_code workdir_claim(const char *work, struct diag *diag)
{
    struct strings names = folder_names(work);
    if (!path_exists(path_join(work, LOCK_FILE)) &&
        names.count >
            (size_t)strings_have(names, "lost+found") + strings_have(names, EDITS_FOLDER)) {
        diag_error(diag, NULL, "%s holds files and is not a work directory of llboot", work);
        diag_remedy(diag, "give --work a new or empty folder");
        return EXIT_BAD_INPUT;
    }
    return lock_take(work, diag) ? EXIT_OK : EXIT_JOB_FAILED;
}

/* With this many jobs, a stage would spend longer waiting for its largest batch than batches save.
 * Not if the last stage is batched: what ships must not depend on the number of cores. */
static bool spreads_batches(json_object *plan)
{
    enum { MANY_JOBS = 24 };
    return plan_ninja_jobs(plan) >= MANY_JOBS && !json_flag(plan_last_stage(plan), "batch");
}

static const char *throwaway_gcc(json_object *plan)
{
    json_object *stages = json_get(plan, "stages"), *first = json_at(stages, 0);
    return json_count(stages) > 1 && json_flag(first, "by_gcc") ? json_text(first, "cxx") : NULL;
}

/* Only with a stage before it are the clang and lld known to be of the plan's version. */
static const char *fat_lto_stage(json_object *plan)
{
    return json_count(json_get(plan, "stages")) > 1 &&
                   version_major(json_text(plan, "llvm_version")) >= FAT_LTO_SINCE
               ? plan_thinlto_folder(plan)
               : NULL;
}

/* A value in doubt counts as shared, which costs time and no optimization. */
static bool ships_shared(json_object *plan)
{
    struct strings names =
        STRINGS("LLVM_LINK_LLVM_DYLIB", "CLANG_LINK_CLANG_DYLIB", "BUILD_SHARED_LIBS");
    LIST_EACH (name, names) {
        const char *value = json_text(json_get(plan_last_stage(plan), "cmake"), *name);
        if (value && strcasecmp(value, "OFF") != 0)
            return true;
    }
    return false;
}

bool workdir_equip(json_object *plan, struct diag *diag)
{
    const char *work = json_text(plan, "work");
    struct launcher_settings settings = {
        .budget = {work, (long)json_int(plan, "jobs"), json_int(plan, "memory")},
        .source = json_text(plan, "source"),
        .llvm = json_text(plan, "llvm_version"),
        .throwaway_gcc = throwaway_gcc(plan),
        .instrumented = json_text(json_get(plan, "instrumented_stage"), "folder"),
        .fat_lto = fat_lto_stage(plan),
        .shared = ships_shared(plan),
        .spread = spreads_batches(plan),
        .ccache = json_flag(plan, "ccache"),
        .ccache_store = json_text(plan, "ccache_store"),
        .workers = json_strings(plan, "workers"),
    };
    JSON_EACH (step, json_get(plan, "steps"))
        strings_add_all(&settings.environment, json_strings(json_get(step, "with"), "environment"));
    local_forget(work);
    return file_copy("/proc/self/exe", path_join(work, SELF_PATH), 0777, diag) &&
           file_link(path_name(SELF_PATH), path_join(work, "bin/" LAUNCHER_NAME), diag) &&
           file_link(path_name(SELF_PATH), path_join(work, "bin/" CACHE_MISS_NAME), diag) &&
           (!settings.workers.count || remote_key_make(work, diag)) &&
           file_write(path_join(work, HOOK_PATH), data_text("stages/hook.cmake"), diag) &&
           launcher_settings_write(&settings, diag) &&
           store_write(path_join(work, PLAN_FILE), plan, diag) &&
           folder_make(path_join(work, "logs"), diag);
}

json_object *workdir_plan(const char *work, struct diag *diag)
{
    if (path_exists(path_join(work, PLAN_FILE)))
        return store_read(path_join(work, PLAN_FILE), "plan", diag);
    diag_error(diag, NULL, "no build has started in %s", work);
    diag_remedy(diag, "run `llboot build`, or name the work directory with --work");
    return NULL;
}

const char *workdir_log(const char *work, const char *step)
{
    return text_format("%s/logs/%s.log", work, step);
}
