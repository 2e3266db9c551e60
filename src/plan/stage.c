#include "plan/stage.h"

#include "base/data.h"
#include "base/template.h"
#include "base/units.h"
#include "gpu/support.h"
#include "optimize/profile.h"
#include "os/path.h"

#include <string.h>

const char *stage_folder(const struct config *config, int number)
{
    return text_format("%s/stage%d", config->work, number);
}

static const char *link_flags(const struct config *config, const struct stage *stage)
{
    struct strings flags = {0};
    bool on_libcxx = config_is_on(config, OPT_FULL_LLVM) && stage->number > 1;
    LIST_EACH (folder, config->run_paths)
        if (!on_libcxx || !text_equal(*folder, config->host->gcc_libraries))
            strings_add(&flags, text_format("-Wl,-rpath,%s", *folder));
    /* The runtimes' CMake links its probes before this stage has a libunwind or a libc++. Handed to
     * the linker like this, those of the stage before are searched last. */
    if (on_libcxx)
        strings_add(&flags, text_format("-Wl,-L%s/lib/%s", stage_folder(config, stage->number - 1),
                                        config->triple));
    return shell_command(flags);
}

/* The runtimes that a stage builds only so that the next can be built on them. */
static struct strings throwaway_runtimes(const struct config *config)
{
    struct strings runtimes = {0};
    LIST_EACH (name, config->runtimes)
        if (config_is_on(config, OPT_FULL_LLVM) &&
            node_get(node_get(data_yaml("stages/components.yaml"), *name), "in_full_llvm"))
            strings_add(&runtimes, *name);
    return runtimes;
}

static struct facts facts_of(const struct config *config, const struct stage *stage)
{
    const struct {
        const char *word;
        bool holds;
    } words[] = {
        {"monorepo", config->monorepo},
        {"final", stage->final},
        {"first", stage->number == 1},
        {"instrumented", stage->instrumented},
        {"like-final", stage->final || stage->instrumented},
        {"profile-runtime", stage->number == 1 && config_makes_profile(config)},
        {"batch", stage->batch},
        {"precompile", stage->pch},
        {"runtimes", stage->runtimes.count > 0},
        {"link-flags", *link_flags(config, stage) != '\0'},
        {"library-prefixes", config->library_prefixes.count > 0},
        {"experimental", config->experimental_targets.count > 0},
        {"cpu", config->cpu_flag != NULL},
        {"sysroot", recipe_text(config->recipe, OPT_SYSROOT) != NULL},
        {"nvidia", config_offloads_to(config, VENDOR_NVIDIA)},
        {"amd", config_offloads_to(config, VENDOR_AMD)},
        {"gpu-partition", recipe_text(config->recipe, OPT_SLURM_GPU_PARTITION) != NULL},
        {"device", config_device_architectures(config).count > 0},
    };
    struct facts facts = config_facts_of_all_stages(config);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i].holds)
            strings_add(&facts.words, words[i].word);
    strings_add_all(&facts.words, stage->final ? config->components : stage->projects);
    strings_add_all(&facts.words, stage->runtimes);
    return facts;
}

static const char *on_or_off(bool value)
{
    return value ? "ON" : "OFF";
}

static void add_recipe_placeholders(json_object *values, const struct config *config)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        bool on = config_is_on(config, id);
        json_put_text(values, options[id].key,
                      option_is_switch(id) ? on_or_off(on) : recipe_text(config->recipe, id));
        if (options[id].kind == KIND_LIBRARY)
            json_put_text(values, text_format("force_%s", options[id].key),
                          on ? "FORCE_ON" : "OFF");
    }
}

static void add_target_placeholders(json_object *values, const struct config *config,
                                    const struct stage *stage)
{
    struct strings plugins = STRINGS("host"), triples = STRINGS("default"), usual = {0};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        bool built = strings_have(config->targets, vendors[vendor].backend);
        const char *triple = gpu_triple(vendor, config->llvm);
        json_put_text(values, text_format("%s_plugin", vendors[vendor].plugin), on_or_off(built));
        json_put_text(values, text_format("%s_triple", vendors[vendor].plugin), triple);
        if (built)
            strings_add(&plugins, vendors[vendor].plugin);
        if (config_offloads_to(config, vendor))
            strings_add(&triples, triple);
    }
    LIST_EACH (target, config->targets)
        if (!strings_have(config->experimental_targets, *target))
            strings_add(&usual, *target);
    json_put_text(values, "plugins", strings_join(plugins, ";"));
    json_put_text(values, "runtime_targets", strings_join(triples, ";"));
    json_put_text(values, "targets", stage->final ? strings_join(usual, ";") : config->backend);
    json_put_text(values, "experimental_targets", strings_join(config->experimental_targets, ";"));
    json_put_text(values, "device_architectures",
                  strings_join(config_device_architectures(config), ";"));
    json_put_text(values, "triple", config->triple);
    json_put_text(values, "cpu_flag", config->cpu_flag);
}

static json_object *placeholders_of(const struct config *config, const struct stage *stage)
{
    json_object *values = json_new();
    add_recipe_placeholders(values, config);
    add_target_placeholders(values, config, stage);
    json_put_text(values, "cc", stage->cc);
    json_put_text(values, "cxx", stage->cxx);
    json_put_text(values, "ninja", config->host->ninja.path);
    json_put_text(values, "python", config->host->python.path);
    json_put_text(values, "python_version", config->host->python.version);
    json_put_text(values, "link_flags", link_flags(config, stage));
    json_put_text(values, "library_prefixes", strings_join(config->library_prefixes, ";"));
    json_put_text(values, "tree", config->tree);
    json_put_text(values, "llvm_root", config->host->clang_root);
    json_put_text(values, "hook", path_join(config->work, HOOK_PATH));
    json_put_text(values, "profile", path_join(config->work, PROFILE_PATH));
    json_put_text(values, "prefix", config->prefix);
    json_put_text(values, "folder", stage->folder);
    json_put_text(values, "previous", stage_folder(config, stage->number - 1));
    json_put_text(values, "projects", strings_join(stage->projects, ";"));
    json_put_text(values, "runtimes", strings_join(stage->runtimes, ";"));

    json_put_text(values, "offload", on_or_off(config_has(config, "offload")));
    return values;
}

/* NAME=VALUE if the user's variable is for this stage, or else NULL. */
static const char *variable_for(const struct stage *stage, const char *variable)
{
    if (text_starts(variable, "all."))
        return text_after(variable, "all.");
    if (text_starts(variable, "stage") && memchr(variable, '.', strcspn(variable, "=")))
        return stage->instrumented ? NULL
                                   : text_after(variable, text_format("stage%d.", stage->number));
    /* A profile fits only the flags that it was made with. */
    bool is_flags =
        text_starts(variable, "CMAKE_C_FLAGS") || text_starts(variable, "CMAKE_CXX_FLAGS");
    return stage->final || (stage->instrumented && is_flags) ? variable : NULL;
}

static void set_variables(const struct config *config, struct stage *stage)
{
    struct facts facts = facts_of(config, stage);
    json_object *values = placeholders_of(config, stage);
    stage->cmake = json_new();
    LIST_EACH (rule, data_yaml("stages/cmake.yaml")->children)
        if (facts_hold(&facts, node_words(rule, "when")))
            LIST_EACH (variable, node_get(rule, "set")->children)
                json_put_text(stage->cmake, template_fill(variable->key, values),
                              template_fill(variable->text, values));
    struct strings variables = recipe_list(config->recipe, OPT_CMAKE);
    LIST_EACH (variable, variables) {
        const char *own = variable_for(stage, *variable);
        if (own) /* NAME:TYPE=VALUE names the same variable as NAME=VALUE */
            json_put_text(stage->cmake, text_slice(own, strcspn(own, ":=")), strchr(own, '=') + 1);
    }
}

/* A stage that is thrown away holds only what the stages after it need. */
static void choose_throwaway_parts(const struct config *config, struct stage *stage)
{
    stage->projects = STRINGS("clang", "lld");
    stage->runtimes = throwaway_runtimes(config);
    stage->tools = STRINGS("clang", "lld", "llvm-ar", "llvm-ranlib");
    if (stage->number == 1 && config_makes_profile(config)) {
        strings_add_once(&stage->runtimes, "compiler-rt");
        strings_add(&stage->tools, "llvm-profdata");
    }
    if (stage->number == config->stages - 1 && config_optimizes(config, "bolt")) {
        strings_add(&stage->projects, "bolt");
        strings_add_all(&stage->tools, STRINGS("llvm-bolt", "merge-fdata"));
    }
    if (stage->runtimes.count)
        strings_add(&stage->tools, "runtimes");
}

static struct stage outline(const struct config *config, int number, bool like_final)
{
    const char *batch = recipe_text(config->recipe, OPT_BATCH),
               *previous = stage_folder(config, number - 1);
    bool first = number == 1, by_gcc = first && !config->host->is_clang;
    return (struct stage){
        .number = number,
        .by_gcc = by_gcc,
        .batch = config->monorepo &&
                 (text_equal(batch, "all") || (text_equal(batch, "early") && !like_final)),
        .pch = config->monorepo && recipe_switch(config->recipe, OPT_PCH) && !by_gcc,
        .folder = stage_folder(config, number),
        .cc = first ? config->host->cc.path : path_join(previous, "bin/clang"),
        .cxx = first ? config->host->cxx.path : path_join(previous, "bin/clang++"),
    };
}

struct stage stage_plan(const struct config *config, int number)
{
    struct stage stage = outline(config, number, number == config->stages);
    stage.final = number == config->stages;
    stage.projects = config->projects;
    stage.runtimes = config->runtimes;
    if (!stage.final)
        choose_throwaway_parts(config, &stage);
    set_variables(config, &stage);
    return stage;
}

struct stage stage_plan_instrumented(const struct config *config)
{
    struct stage stage = outline(config, 2, true);
    stage.instrumented = true;
    stage.folder = path_join(config->work, "instrumented");
    stage.projects = stage.tools = STRINGS("clang", "lld");
    set_variables(config, &stage);
    return stage;
}
