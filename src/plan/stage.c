#include "plan/stage.h"

#include "base/data.h"
#include "base/template.h"
#include "base/units.h"
#include "gpu/support.h"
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
    if (on_libcxx)
        strings_add_all(&flags, STRINGS("-rtlib=compiler-rt", "-unwindlib=libunwind"));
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
        {config->host->machine, true},
        {"monorepo", config->monorepo},
        {"final", stage->final},
        {"first", stage->number == 1},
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
    struct facts facts = {.llvm = config->llvm};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i].holds)
            strings_add(&facts.words, words[i].word);
    strings_add_all(&facts.words, stage->final ? config->components : stage->projects);
    strings_add_all(&facts.words, stage->runtimes);
    strings_add_all(&facts.words, config->switches);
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
    json_put_text(values, "prefix", config->prefix);
    json_put_text(values, "folder", stage->folder);
    json_put_text(values, "previous", stage_folder(config, stage->number - 1));
    json_put_text(values, "projects", strings_join(stage->projects, ";"));
    json_put_text(values, "runtimes", strings_join(stage->runtimes, ";"));

    json_put_text(values, "offload", on_or_off(config_has(config, "offload")));
    return values;
}

static void add_users_variables(const struct config *config, struct stage *stage)
{
    struct strings variables = recipe_list(config->recipe, OPT_CMAKE);
    LIST_EACH (variable, variables) {
        const char *rest = text_after(*variable, "all.");
        if (!rest && text_starts(*variable, "stage") &&
            memchr(*variable, '.', strcspn(*variable, "=")))
            rest = text_after(*variable, text_format("stage%d.", stage->number));
        else if (!rest && stage->final)
            rest = *variable;
        if (rest) /* NAME:TYPE=VALUE names the same variable as NAME=VALUE */
            json_put_text(stage->cmake, text_slice(rest, strcspn(rest, ":=")),
                          strchr(rest, '=') + 1);
    }
}

struct stage stage_plan(const struct config *config, int number)
{
    const char *batch = recipe_text(config->recipe, OPT_BATCH),
               *previous = stage_folder(config, number - 1);
    bool final = number == config->stages, first = number == 1;
    struct stage stage = {
        .number = number,
        .final = final,
        .batch = config->monorepo &&
                 (text_equal(batch, "all") || (text_equal(batch, "early") && !final)),
        .pch = config->monorepo && recipe_switch(config->recipe, OPT_PCH) &&
               (!first || config->host->is_clang),
        .folder = stage_folder(config, number),
        .cc = first ? config->host->cc.path : path_join(previous, "bin/clang"),
        .cxx = first ? config->host->cxx.path : path_join(previous, "bin/clang++"),
        .projects = final ? config->projects : STRINGS("clang", "lld"),
        .runtimes = final ? config->runtimes : throwaway_runtimes(config),
        .cmake = json_new(),
    };
    struct facts facts = facts_of(config, &stage);
    json_object *values = placeholders_of(config, &stage);
    LIST_EACH (rule, data_yaml("stages/cmake.yaml")->children)
        if (facts_hold(&facts, node_words(rule, "when")))
            LIST_EACH (variable, node_get(rule, "set")->children)
                json_put_text(stage.cmake, template_fill(variable->key, values),
                              template_fill(variable->text, values));
    add_users_variables(config, &stage);
    return stage;
}
