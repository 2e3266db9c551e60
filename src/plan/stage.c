#include "plan/stage.h"

#include "base/data.h"
#include "base/template.h"
#include "base/units.h"
#include "host/gpu/support.h"
#include "model/quirks.h"
#include "model/requirements.h"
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
        strings_add(&flags, text_format("-Wl,-L%s/lib/%s", stage->previous, config->triple));
    /* They were built on this machine's glibc, and are not the ones that the programs will load. */
    if (on_libcxx && stage->final && config->build_sysroot)
        strings_add(&flags, "-Wl,--allow-shlib-undefined");
    strings_add_all(&flags, STRINGS(config_static_link_flag(config)));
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

/* A user's value that is in doubt counts as on, which costs time and no optimization. */
static bool keeps_code_in_shared_libraries(const struct stage *stage)
{
    struct strings names =
        STRINGS("LLVM_LINK_LLVM_DYLIB", "CLANG_LINK_CLANG_DYLIB", "BUILD_SHARED_LIBS");
    LIST_EACH (name, names) {
        const char *value = pairs_get(stage->cmake, *name);
        if (value && strcasecmp(value, "OFF") != 0)
            return true;
    }
    return false;
}

/* With no config, all words that there are. */
static struct strings words_of(const struct config *config, const struct stage *stage)
{
    struct strings words = {0};
#define WORD(word, holds) (!config || (holds) ? strings_add(&words, word) : (void)0)
    WORD("monorepo", config->monorepo);
    WORD("final", stage->final);
    WORD("first", stage->number == 1);
    WORD("by-gcc", stage->by_gcc);
    WORD("instrumented", stage->instrumented);
    WORD("like-final", stage->final || stage->instrumented);
    WORD("profile-runtime", stage->number == 1 && config_makes_profile(config));
    WORD("batch", stage->batch);
    WORD("pruned", stage->pruned);
    WORD("precompile", stage->pch);
    WORD("runtimes", stage->runtimes.count);
    WORD("shared-code", keeps_code_in_shared_libraries(stage));
    WORD("link-flags", *link_flags(config, stage));
    WORD("library-prefixes", config->library_prefixes.count);
    WORD("experimental", config->experimental_targets.count);
    WORD("cpu", config->cpu_flag);
    WORD("sysroot", recipe_text(config->recipe, OPT_SYSROOT));
    WORD("build-sysroot", stage->final && config->build_sysroot);
    WORD("distribution", stage->final && config->distribution.count);
    WORD("nvidia", config_offloads_to(config, VENDOR_NVIDIA));
    WORD("amd", config_offloads_to(config, VENDOR_AMD));
    WORD("gpu-partition", recipe_text(config->recipe, OPT_SLURM_GPU_PARTITION));
    WORD("device", config_device_architectures(config).count);
#undef WORD
    return words;
}

struct strings stage_vocabulary(void)
{
    struct strings words = config_vocabulary();
    strings_add_all(&words, words_of(NULL, NULL));
    return words;
}

static struct facts facts_of(const struct config *config, const struct stage *stage)
{
    struct facts facts = config_facts_of_all_stages(config);
    strings_add_all(&facts.words, words_of(config, stage));
    strings_add_all(&facts.words, stage->final ? config->components : stage->projects);
    strings_add_all(&facts.words, stage->runtimes);
    return facts;
}

static const char *on_or_off(bool value)
{
    return value ? "ON" : "OFF";
}

static void add_recipe_placeholders(struct pairs *values, const struct config *config)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        bool on = config_is_on(config, id);
        pairs_put(values, options[id].key,
                  option_is_switch(id) ? on_or_off(on) : recipe_text(config->recipe, id));
        if (options[id].kind != KIND_LIBRARY)
            continue;
        const char *value = recipe_text(config->recipe, id);
        pairs_put(values, text_format("force_%s", options[id].key), on ? "FORCE_ON" : "OFF");
        pairs_put(values, text_format("%s_prefix", options[id].key),
                  value && *value == '/' ? value : "/usr");
    }
}

static void add_target_placeholders(struct pairs *values, const struct config *config,
                                    const struct stage *stage)
{
    struct strings plugins = STRINGS("host"), triples = STRINGS("default"), usual = {0};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        bool built = strings_have(config->targets, vendors[vendor].backend);
        const char *triple = gpu_triple(vendor, config->llvm);
        pairs_put(values, text_format("%s_plugin", vendors[vendor].plugin), on_or_off(built));
        pairs_put(values, text_format("%s_triple", vendors[vendor].plugin), triple);
        if (built)
            strings_add(&plugins, vendors[vendor].plugin);
        if (config_offloads_to(config, vendor))
            strings_add(&triples, triple);
    }
    LIST_EACH (target, config->targets)
        if (!strings_have(config->experimental_targets, *target))
            strings_add(&usual, *target);
    pairs_put(values, "plugins", strings_join(plugins, ";"));
    pairs_put(values, "device_triples", strings_join(strings_from(triples.items + 1), ";"));
    pairs_put(values, "runtime_targets", strings_join(triples, ";"));
    pairs_put(values, "targets", stage->final ? strings_join(usual, ";") : config->backend);
    pairs_put(values, "experimental_targets", strings_join(config->experimental_targets, ";"));
    pairs_put(values, "device_architectures",
              strings_join(config_device_architectures(config), ";"));
    pairs_put(values, "triple", config->triple);
    pairs_put(values, "cpu_flag", config->cpu_flag);
}

/* A run path from any program of this stage, unit tests too, that names no folder above the stages.
 * The length of one that did would show in the installed files. */
static const char *previous_libraries(const struct config *config, const struct stage *stage)
{
    enum { DEEPEST_PROGRAM = 7 };
    struct strings folders = {0};
    const char *up = "$ORIGIN/../..";
    for (int depth = 1; stage->previous && depth <= (stage->final ? DEEPEST_PROGRAM : 1); depth++) {
        strings_add(&folders,
                    text_format("%s/%s/lib/%s", up, path_name(stage->previous), config->triple));
        up = text_format("%s/..", up);
    }
    return strings_join(folders, ":");
}

static struct pairs placeholders_of(const struct config *config, const struct stage *stage)
{
    struct pairs all = {0}, *values = &all;
    add_recipe_placeholders(values, config);
    add_target_placeholders(values, config, stage);
    pairs_put(values, "cc", stage->cc);
    pairs_put(values, "cxx", stage->cxx);
    pairs_put(values, "ninja", config->host->ninja.path);
    pairs_put(values, "python", config->host->python.path);
    pairs_put(values, "python_version", config->host->python.version);
    pairs_put(values, "link_flags", link_flags(config, stage));
    pairs_put(values, "library_prefixes", strings_join(config->library_prefixes, ";"));
    pairs_put(values, "tree", config->tree);
    pairs_put(values, "llvm_root", config->host->clang_root);
    pairs_put(values, "hook", path_join(config->work, HOOK_PATH));
    pairs_put(values, "profile", path_join(config->work, PROFILE_PATH));
    pairs_put(values, "prefix", config->prefix);
    pairs_put(values, "folder", stage->folder);
    pairs_put(values, "previous", stage->previous);
    pairs_put(values, "previous_libraries", previous_libraries(config, stage));
    pairs_put(values, "build_sysroot", config->build_sysroot);
    pairs_put(values, "binutils_headers", config->host->binutils_headers);
    pairs_put(values, "distribution", strings_join(config->distribution, ";"));
    pairs_put(values, "projects", strings_join(stage->projects, ";"));
    pairs_put(values, "runtimes", strings_join(stage->runtimes, ";"));

    pairs_put(values, "offload", on_or_off(config_has(config, "offload")));
    return all;
}

/* NAME=VALUE if the user's variable is for this stage, or else NULL. */
static const char *variable_for(const struct stage *stage, const char *variable)
{
    if (text_starts(variable, "all."))
        return text_after(variable, "all.");
    if (text_starts(variable, "stage") && memchr(variable, '.', strcspn(variable, "=")))
        return stage->instrumented ? NULL
                                   : text_after(variable, text_format("stage%lld.", stage->number));
    /* A profile fits only the flags that it was made with. */
    bool is_flags =
        text_starts(variable, "CMAKE_C_FLAGS") || text_starts(variable, "CMAKE_CXX_FLAGS");
    return stage->final || (stage->instrumented && is_flags) ? variable : NULL;
}

static void hand_to_runtimes(struct stage *stage, const char *name)
{
    static const char list[] = "LLVM_EXTERNAL_PROJECT_PASSTHROUGH";
    if (pairs_get(stage->cmake, list))
        pairs_put(&stage->cmake, list, text_format("%s;%s", pairs_get(stage->cmake, list), name));
}

static void set_static_libraries(const struct config *config, struct stage *stage)
{
    struct strings needs = {0};
    LIST_EACH (known, requirement("libraries", NULL)->children) {
        const struct static_library *library =
            &config->host->static_libraries[option_find(known->key)];
        if (!stage_has_library(stage, known))
            continue;
        LIST_EACH (variable, library->variables) {
            if (variable->value) {
                pairs_put(&stage->cmake, variable->name, variable->value);
                hand_to_runtimes(stage, variable->name);
            }
        }
        strings_add_all(&needs, library->needs);
        /* CMake's own probe would link it without what it needs. `doctor` has tried it. */
        if (library->variables.count && text_equal(known->key, "libxml2"))
            pairs_put(&stage->cmake, "HAVE_LIBXML2", "1");
    }
    if (needs.count)
        pairs_put(&stage->cmake, "CMAKE_CXX_STANDARD_LIBRARIES", shell_command(needs));
}

static void set_variables(const struct config *config, struct stage *stage)
{
    struct facts facts = facts_of(config, stage);
    struct pairs values = placeholders_of(config, stage);
    LIST_EACH (rule, data_yaml("stages/cmake.yaml")->children)
        if (facts_hold(&facts, node_words(rule, "when")))
            LIST_EACH (variable, node_get(rule, "set")->children)
                pairs_put(&stage->cmake, template_fill(variable->key, values),
                          template_fill(variable->text, values));
    struct strings handed = pairs_names(stage->cmake);
    LIST_EACH (name, handed)
        if (text_starts(*name, "CMAKE_FIND_ROOT_PATH") ||
            text_equal(*name, "CMAKE_BUILD_RPATH_USE_ORIGIN"))
            hand_to_runtimes(stage, *name);
    set_static_libraries(config, stage);
    struct strings variables = recipe_list(config->recipe, OPT_CMAKE);
    LIST_EACH (variable, variables) {
        const char *own = variable_for(stage, *variable);
        if (own) /* NAME:TYPE=VALUE names the same variable as NAME=VALUE */
            pairs_put(&stage->cmake, text_slice(own, strcspn(own, ":=")), strchr(own, '=') + 1);
    }
}

/* Code for one node's CPU may not run on the next that uses the store. Boosting a stage's clang
 * takes that stage's objects, which the store lacks. */
static bool is_storable(const struct config *config, const struct stage *stage)
{
    LIST_EACH (variable, stage->cmake)
        if (strstr(variable->value, "=native"))
            return false;
    return config->store && !stage->exact &&
           !text_equal(recipe_text(config->recipe, OPT_BOOST), "always");
}

static struct stage complete(const struct config *config, struct stage stage)
{
    set_variables(config, &stage);
    struct facts facts = facts_of(config, &stage);
    stage_choose_techniques(config, &stage, &facts);
    stage.name = path_name(stage.folder);
    stage.storable = is_storable(config, &stage);
    stage.pins_flang = strings_have(stage.projects, "flang") &&
                       llvm_has_quirk(config->llvm, "flang-takes-gcc-install-dir");
    return stage;
}

/* The table holds for a stage on x86-64 as llboot configures it, which compiles no bitcode and
 * reads no profile. */
static bool can_prune(const struct config *config, const struct stage *stage)
{
    struct strings variables = recipe_list(config->recipe, OPT_CMAKE);
    LIST_EACH (variable, variables)
        if (variable_for(stage, *variable))
            return false;
    return stage->batch && llvm_pruned_table(config->llvm) && !config->optimize.count &&
           text_equal(config->host->machine, "x86_64");
}

/* A stage that is thrown away holds only what the stages after it need. */
static void choose_throwaway_parts(const struct config *config, struct stage *stage)
{
    stage->pruned = can_prune(config, stage);
    stage->projects = STRINGS("clang", "lld");
    stage->runtimes = throwaway_runtimes(config);
    stage->targets = STRINGS("clang", "lld", "llvm-ar", "llvm-ranlib");
    if (stage->number == 1 && config_makes_profile(config)) {
        strings_add_once(&stage->runtimes, "compiler-rt");
        strings_add(&stage->targets, "llvm-profdata");
    }
    if (stage->number == config->stages - 1 && config_optimizes(config, "bolt")) {
        strings_add(&stage->projects, "bolt");
        strings_add_all(&stage->targets, STRINGS("llvm-bolt", "merge-fdata"));
    }
    if (stage->runtimes.count)
        strings_add(&stage->targets, "runtimes");
}

static struct stage outline(const struct config *config, int number, bool like_final)
{
    const char *batch = recipe_text(config->recipe, OPT_BATCH),
               *previous = stage_folder(config, number - 1);
    bool first = number == 1, by_gcc = first && !config->host->is_clang;
    return (struct stage){
        .number = number,
        .by_gcc = by_gcc,
        .exact = like_final,
        .previous = first ? NULL : previous,
        .targets = STRINGS("all"),
        .gcc_folder = config->monorepo ? config->host->gcc_folder : NULL,
        .sysroot = recipe_text(config->recipe, OPT_SYSROOT),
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
    else if (config->distribution.count)
        stage.targets = STRINGS("distribution", config->runtimes.count ? "runtimes" : NULL,
                                strings_have(config->runtimes, "compiler-rt") ? "builtins" : NULL);
    return complete(config, stage);
}

struct stage stage_plan_instrumented(const struct config *config)
{
    struct stage stage = outline(config, 2, true);
    stage.instrumented = true;
    stage.folder = path_join(config->work, "instrumented");
    stage.projects = stage.targets = STRINGS("clang", "lld");
    return complete(config, stage);
}
