#include "plan/plan.h"

#include "base/data.h"
#include "base/digest.h"
#include "compile/settings.h"
#include "gpu/support.h"
#include "os/path.h"
#include "os/store.h"
#include "recipe/write.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

json_object *plan_step(json_object *plan, const char *id)
{
    JSON_EACH (step, json_get(plan, "steps"))
        if (text_equal(json_text(step, "id"), id))
            return step;
    return NULL;
}

bool plan_step_needs(json_object *plan, const char *id, const char *other)
{
    struct strings needs = STRINGS(id);
    for (size_t i = 0; i < needs.count; i++) {
        struct strings more = json_strings(plan_step(plan, needs.items[i]), "needs");
        LIST_EACH (need, more)
            strings_add_once(&needs, *need);
    }
    return !text_equal(id, other) && strings_have(needs, other);
}

const char *plan_in_users_paths(json_object *plan, const char *text)
{
    const char *folder = json_text(plan, "shown_source");
    return text && folder ? text_replace(text, text_format("%s/", json_text(plan, "source")),
                                         text_format("%s/", folder))
                          : text;
}

json_object *plan_last_stage(json_object *plan)
{
    return json_last(json_get(plan, "stages"));
}

const char *plan_thinlto_folder(json_object *plan)
{
    return strings_have(json_strings(plan, "optimize"), "thinlto")
               ? json_text(plan_last_stage(plan), "folder")
               : NULL;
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
    if (!config->host->source_is_folder)
        json_put_text(fetch, "probe", "archive");

    json_object *patch = plan_add_step(plan, "patch", STRINGS("fetch"), (struct strings){0});
    json_put(patch, "with", config->patches);
    json_put_bool(patch, "online", true); /* it may need the archive again */
    json_put_text(patch, "probe", "source");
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
    json_put_bool(plan, "replace", config->replace);
    json_put_text(plan, "cache", config->cache);
    json_put_text(plan, "source", config->tree);
    /* With patches, the lines of a file may be other than in the user's own. */
    if (!json_count(json_get(config->patches, "series")))
        json_put_text(plan, "shown_source", json_text(config->fetch, "folder"));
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
    json_put_strings(plan, "optimize", config->optimize);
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

static const char *digested(const char *name, const char *value)
{
    return text_format("%s=%s", name, digest_short(value));
}

/* Loading the toolchain's own module changes nothing that it is built from. */
static const char *search_path(const char *name, const char *prefix)
{
    struct strings all = text_split(getenv(name) ? getenv(name) : "", ":"), others = {0};
    LIST_EACH (folder, all)
        if (!path_below(*folder, prefix))
            strings_add(&others, *folder);
    return strings_join(others, ":");
}

/* Ninja sees no variable, so a stage's first step is told all that the stage's steps get. */
static void key_on_environment(json_object *plan, const struct config *config)
{
    struct strings names = recipe_list(config->recipe, OPT_KEEP_ENV), kept = {0};
    LIST_EACH (name, names)
        if (getenv(*name))
            strings_add(&kept, digested(*name, getenv(*name)));
    struct strings searches = STRINGS("CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH",
                                      config->host->needs_library_path ? "LD_LIBRARY_PATH" : NULL);
    JSON_EACH (step, json_get(plan, "steps")) {
        const char *id = json_text(step, "id");
        if (!text_ends(id, ".prepare"))
            continue;
        struct strings seen = {0};
        strings_add_all(&seen, kept);
        JSON_EACH (other, json_get(plan, "steps")) {
            struct strings own = json_strings(other, "env");
            LIST_EACH (variable, own)
                if (text_starts(json_text(other, "id"), text_slice(id, strcspn(id, ".") + 1)))
                    strings_add_once(
                        &seen, digested(text_slice(*variable, strcspn(*variable, "=")), *variable));
        }
        json_object *with = json_get(step, "with");
        json_put_strings(with, "environment", seen);
        LIST_EACH (name, searches)
            json_put_text(with, text_format("$%s", *name),
                          digest_short(search_path(*name, config->prefix)));
        json_put_text(with, "the assembler", path_find_program("as"));
        json_put_text(with, "the linker", path_find_program("ld"));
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
    struct stage last = {0};
    const char *built = plan_add_stages(plan, config, "patch", &last);
    plan_add_checks(plan, config, &last, built, diag);
    plan_tune(plan, (struct resources){config->jobs, config->memory}, config->workers);
    set_environment(plan, config->recipe, diag);
    key_on_environment(plan, config);
    check_cmake_scopes(config, diag);
    return diag->failed ? NULL : plan;
}
