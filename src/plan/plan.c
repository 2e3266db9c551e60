#include "plan/plan.h"

#include "base/data.h"
#include "base/digest.h"
#include "compile/settings.h"
#include "gpu/support.h"
#include "os/path.h"
#include "os/store.h"
#include "recipe/write.h"

#include <fnmatch.h>
#include <string.h>

json_object *plan_step(json_object *plan, const char *id)
{
    JSON_EACH (step, json_get(plan, "steps"))
        if (text_equal(json_text(step, "id"), id))
            return step;
    return NULL;
}

struct strings plan_libraries(json_object *plan)
{
    struct strings names = {0};
    LIST_EACH (library, node_get(data_yaml("stages/requirements.yaml"), "libraries")->children) {
        struct strings variables = node_words(library, "switch");
        JSON_EACH (stage, json_get(plan, "stages")) {
            LIST_EACH (variable, variables) {
                const char *value = json_text(json_get(stage, "cmake"), *variable);
                if (value && text_ends(value, "ON"))
                    strings_add_once(&names, library->key);
            }
        }
    }
    return names;
}

const char *plan_test_results(json_object *plan, const char *component)
{
    return text_format("%s/tests/%s.json", json_text(plan, "work"), component);
}

long plan_ninja_jobs(json_object *plan)
{
    long jobs = (long)json_int(plan, "jobs");
    struct strings workers = json_strings(plan, "workers");
    LIST_EACH (worker, workers)
        jobs += worker_jobs(*worker);
    return jobs;
}

void plan_tune(json_object *plan, struct resources share, struct strings workers)
{
    json_put_int(plan, "jobs", share.cores);
    json_put_int(plan, "memory", share.memory);
    json_put_strings(plan, "workers", workers);
    JSON_EACH (step, json_get(plan, "steps")) {
        struct strings argv = json_strings(step, "argv");
        if (json_int(step, "tuning")) {
            argv.items[argv.count - 1] = text_format("-j%ld", plan_ninja_jobs(plan));
            json_put_strings(step, "argv", argv);
        }
    }
}

json_object *plan_add_step(json_object *plan, const char *id, struct strings needs,
                           struct strings argv)
{
    const char *work = json_text(plan, "work");
    json_object *step = json_append_object(json_get(plan, "steps"));
    json_put_text(step, "id", id);
    json_put_strings(step, "argv",
                     argv.count ? argv
                                : STRINGS(path_join(work, SELF_PATH), "step", id, "--work", work));
    json_put_strings(step, "needs", needs);
    json_put_object(step, "with");
    return step;
}

static void add_source_steps(json_object *plan, const struct config *config)
{
    json_object *fetch = plan_add_step(plan, "fetch", (struct strings){0}, (struct strings){0});
    json_put(fetch, "with", config->fetch);
    json_put_bool(fetch, "online", true);
    if (config->host->source_is_folder)
        json_put_strings(fetch, "watch", STRINGS(json_text(config->fetch, "folder")));
    else
        json_put_strings(fetch, "outputs", STRINGS(config->tree));

    json_object *patch = plan_add_step(plan, "patch", STRINGS("fetch"), (struct strings){0});
    json_put(patch, "with", config->patches);
    json_put_strings(patch, "outputs", STRINGS(config->tree));
}

static struct strings configure_command(const struct config *config, const struct stage *stage)
{
    const char *top = path_join(config->tree, config->monorepo ? "llvm" : "runtimes");
    struct strings argv =
        STRINGS(config->host->cmake.path, "-G", "Ninja", "-S", top, "-B", stage->folder);
    struct strings names = json_keys(stage->cmake);
    LIST_EACH (name, names)
        strings_add(&argv, text_format("-D%s=%s", *name, json_text(stage->cmake, *name)));
    return argv;
}

static void describe_stage(json_object *plan, const struct stage *stage)
{
    json_object *entry = json_append_object(json_get(plan, "stages"));
    json_put_int(entry, "number", stage->number);
    json_put_text(entry, "folder", stage->folder);
    json_put_text(entry, "cc", stage->cc);
    json_put_text(entry, "cxx", stage->cxx);
    json_put_strings(entry, "projects", stage->projects);
    json_put_strings(entry, "runtimes", stage->runtimes);
    json_put_bool(entry, "batch", stage->batch);
    json_put_bool(entry, "pch", stage->pch);
    json_put(entry, "cmake", stage->cmake);
}

static json_object *add_ninja_step(json_object *plan, const struct config *config,
                                   const struct stage *stage, const char *id, const char *before,
                                   struct strings targets)
{
    struct strings argv = STRINGS(config->host->ninja.path, "-C", stage->folder);
    strings_add_all(&argv, targets);
    strings_add(&argv, "-j"); /* plan_tune() adds the number */
    json_object *step = plan_add_step(plan, id, STRINGS(before), argv);
    json_put_int(step, "tuning", 1);
    json_put_bool(step, "dry_run", true);
    return step;
}

/* Returns the id of the last step. */
static const char *add_stage_steps(json_object *plan, const struct config *config,
                                   const struct stage *stage, const char *before)
{
    const char *name = path_name(stage->folder);
    const char *prepare_id = text_format("%s.prepare", name),
               *last = text_format("%s.configure", name);
    struct strings configure = configure_command(config, stage);

    json_object *prepare =
        plan_add_step(plan, prepare_id, (struct strings){0}, (struct strings){0});
    json_object *with = json_get(prepare, "with");
    json_put_text(with, "folder", stage->folder);
    json_put_strings(with, "configure", configure);
    json_put_text(with, "host_compiler", config->host->cxx.version);
    json_put_text(with, "gcc_folder", config->monorepo ? config->host->gcc_folder : NULL);
    json_put_bool(with, "flang",
                  strings_have(stage->projects, "flang") && version_major(config->llvm) >= 19);
    if (recipe_text(config->recipe, OPT_SYSROOT))
        json_put_text(with, "sysroot", recipe_text(config->recipe, OPT_SYSROOT));
    json_put_strings(prepare, "outputs", STRINGS(stage->folder));

    json_object *step = plan_add_step(plan, last, STRINGS(before, prepare_id), configure);
    json_put_strings(step, "outputs", STRINGS(path_join(stage->folder, "build.ninja")));
    json_put_text(json_get(step, "with"), "llboot's hook",
                  digest_short(data_text("stages/hook.cmake")));
    if (stage->number == 1)
        json_put_strings(step, "watch", STRINGS(stage->cc, stage->cxx));

    if (stage->pch) {
        const char *id = text_format("%s.headers", name);
        json_put_text(json_get(plan_add_step(plan, id, STRINGS(last), (struct strings){0}), "with"),
                      "folder", stage->folder);
        last = id;
    }

    if (stage->final && config->ninja_targets.count)
        add_ninja_step(plan, config, stage, text_format("%s.target", name), last,
                       config->ninja_targets);

    /* Nothing in LLVM's CMake makes the other runtimes wait for the C++ library that they use. */
    if (stage->final && config_is_on(config, OPT_FULL_LLVM)) {
        const char *id = text_format("%s.libcxx", name);
        add_ninja_step(plan, config, stage, id, last, STRINGS("unwind", "cxx"));
        last = id;
    }

    struct strings targets =
        stage->final ? STRINGS("all") : STRINGS("clang", "lld", "llvm-ar", "llvm-ranlib");
    if (!stage->final && stage->runtimes.count)
        strings_add(&targets, "runtimes");
    const char *id = text_format("%s.build", name);
    step = add_ninja_step(plan, config, stage, id, last, targets);
    if (strings_have(stage->projects, "clang"))
        json_put_strings(step, "outputs", STRINGS(path_join(stage->folder, "bin/clang")));
    return id;
}

/* With what the machine decided written out, so that another machine builds the same. */
static json_object *describe_recipe(const struct config *config)
{
    json_object *recipe = recipe_describe(config->recipe);
    json_put_strings(recipe, options[OPT_LLVM].key, STRINGS(config->llvm));
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        json_put_strings(recipe, vendors[vendor].key,
                         config->gpus[vendor].count ? config->gpus[vendor] : STRINGS("none"));
    return recipe;
}

/* For each GPU, what flang can do on it; NULL if the question does not arise. */
static json_object *describe_fortran_offload(const struct config *config)
{
    json_object *answers = NULL;
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        if (!config_has(config, "flang") || !config_offloads_to(config, vendor))
            continue;
        answers = answers ? answers : json_new();
        LIST_EACH (name, config->gpus[vendor])
            json_put_text(answers, *name,
                          gpu_fortran_support(vendor, config->llvm,
                                              config_is_on(config, OPT_GPU_FORTRAN_RUNTIME)));
    }
    return answers;
}

static json_object *describe(const struct config *config)
{
    json_object *plan = store_new("plan");
    json_put_text(plan, "llvm_version", config->llvm);
    json_put_text(plan, "preset", recipe_text(config->recipe, OPT_PRESET));
    json_put_text(plan, "work", config->work);
    json_put_text(plan, "prefix", config->prefix);
    json_put_text(plan, "cache", config->cache);
    json_put_text(plan, "source", config->tree);
    json_put_bool(plan, "offline", recipe_switch(config->recipe, OPT_OFFLINE));
    json_put_bool(plan, "ccache", config_is_on(config, OPT_CCACHE));
    json_put_text(plan, "ccache_store", recipe_text(config->recipe, OPT_CCACHE_STORE));
    json_put_bool(plan, "workers_from_slurm", config->workers_from_slurm);
    json_put_text(plan, "triple", config->triple);
    json_put_strings(plan, "targets", config->targets);
    json_object *gpus = json_put_object(plan, "gpus");
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        json_put_strings(gpus, vendors[vendor].json, config->gpus[vendor]);
    json_put_strings(plan, "components", config->components);
    json_put_strings(plan, "switches", config->switches);
    json_put(plan, "recipe", describe_recipe(config));
    json_put(plan, "fortran_offload", describe_fortran_offload(config));
    json_put_strings(plan, "tests", config->tests);
    struct strings kept = {0};
    strings_add_all(&kept, recipe_list(config->recipe, OPT_KEEP_ENV));
    if (config->host->needs_library_path)
        strings_add_once(&kept, "LD_LIBRARY_PATH");
    json_put_strings(plan, "keep_environment", kept);
    json_put_object(plan, "max_failed");
    json_put_array(plan, "stages");
    json_put_array(plan, "steps");
    return plan;
}

/* In "stage1.configure.NAME=x" or "test.NAME=x", the first part is an id or the start of some. */
static void set_environment(json_object *plan, const struct recipe *recipe, struct diag *diag)
{
    struct strings variables = recipe_list(recipe, OPT_ENV);
    LIST_EACH (variable, variables) {
        const char *dot = memrchr(*variable, '.', strcspn(*variable, "="));
        const char *scope = text_slice(*variable, dot ? (size_t)(dot + 1 - *variable) : 0);
        bool used = false;
        JSON_EACH (step, json_get(plan, "steps")) {
            if (!text_starts(text_format("%s.", json_text(step, "id")), scope))
                continue;
            struct strings own = json_strings(step, "env");
            strings_add(&own, *variable + strlen(scope));
            json_put_strings(step, "env", own);
            used = true;
        }
        if (!used) {
            diag_error(diag, recipe_place(recipe, OPT_ENV),
                       "'%s' is for a step that this plan does not have", *variable);
            diag_remedy(diag, "`llboot plan` lists the steps");
        }
    }
}

/* Otherwise a misspelled stage would be dropped in silence. */
static void check_cmake_scopes(const struct config *config, struct diag *diag)
{
    struct strings variables = recipe_list(config->recipe, OPT_CMAKE);
    const char *valid = text_format("?(all.|stage[1-%d].)+([!.=])=*", config->stages);
    LIST_EACH (variable, variables) {
        if (fnmatch(valid, *variable, FNM_EXTMATCH) != 0) {
            diag_error(diag, recipe_place(config->recipe, OPT_CMAKE),
                       "'%s' is for a stage that this plan does not have", *variable);
            diag_remedy(diag,
                        "write NAME for the last stage, all.NAME, or stageN.NAME with N up to %d",
                        config->stages);
        }
    }
}

json_object *plan_make(const struct config *config, struct diag *diag)
{
    json_object *plan = describe(config);
    add_source_steps(plan, config);
    const char *last = "patch";
    struct stage stage = {0};
    for (int number = 1; number <= config->stages; number++) {
        stage = stage_plan(config, number);
        describe_stage(plan, &stage);
        last = add_stage_steps(plan, config, &stage, last);
    }
    plan_add_checks(plan, config, &stage, last, diag);
    plan_tune(plan, (struct resources){config->jobs, config->memory}, config->workers);
    set_environment(plan, config->recipe, diag);
    check_cmake_scopes(config, diag);
    return diag->failed ? NULL : plan;
}
