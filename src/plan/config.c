#include "plan/config.h"

#include "base/data.h"
#include "base/digest.h"
#include "base/units.h"
#include "os/path.h"

#include <string.h>
#include <sys/param.h>

/* Below this much for each job, more jobs only wait for each other. */
#define MEMORY_PER_JOB (GIB * 3 / 4)

struct facts config_facts_of_all_stages(const struct config *config)
{
    struct facts facts = {config->llvm, STRINGS(config->host->machine)};
    strings_add_all(&facts.words, config->switches);
    LIST_EACH (way, config->optimize)
        strings_add(&facts.words, text_format("optimize-%s", *way));
    return facts;
}

struct facts config_facts(const struct config *config)
{
    struct facts facts = config_facts_of_all_stages(config);
    strings_add_all(&facts.words, config->components);
    return facts;
}

struct strings config_vocabulary(void)
{
    struct strings words = node_keys(data_yaml("stages/components.yaml"));
    strings_add_all(&words, STRINGS("x86_64", "aarch64", "ppc64le", "riscv64", "optimize-pgo",
                                    "optimize-thinlto", "optimize-bolt"));
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (option_is_switch(id))
            strings_add(&words, options[id].key);
    return words;
}

bool config_compares(const struct config *config)
{
    return config->stages == 3 && !text_equal(recipe_text(config->recipe, OPT_COMPARE), "none");
}

bool config_has(const struct config *config, const char *component)
{
    return strings_have(config->components, component);
}

static void refuse_overlap(const struct config *config, enum option_id id, const char *name,
                           const char *path, const char *other_name, const char *other,
                           struct diag *diag)
{
    if (!path_below(path, other))
        return;
    diag_error(diag, recipe_place(config->recipe, id), "the %s %s lies inside the %s %s", name,
               path, other_name, other);
    diag_remedy(diag, "give them separate folders");
}

static const char *variant_of(const struct recipe *recipe)
{
    const char *preset = recipe_text(recipe, OPT_PRESET), *cpu = recipe_text(recipe, OPT_CPU);
    struct strings parts =
        STRINGS(text_equal(preset, "default") ? NULL : text_replace(preset, "-llvm", ""));
    if (!text_equal(cpu, "generic"))
        strings_add(&parts, cpu);
    return parts.count ? strings_join(parts, "-") : NULL;
}

static const char *default_prefix(const char *variant, const char *llvm)
{
    return path_absolute(
        text_format("llvm-%s%s%s", variant ? variant : "", variant ? "-" : "", llvm),
        "~/.local/opt");
}

void config_keep_names(struct config *config, json_object *receipt)
{
    const char *prefix = json_text(receipt, "prefix");
    struct strings cpu = json_strings(json_get(receipt, "recipe"), "cpu");
    if (!prefix || !text_equal(json_text(receipt, "llvm_version"), config->llvm) ||
        !text_equal(json_text(receipt, "preset"), recipe_text(config->recipe, OPT_PRESET)) ||
        !text_equal(cpu.count ? cpu.items[0] : "generic", recipe_text(config->recipe, OPT_CPU)))
        return;
    if (!recipe_chose(config->recipe, OPT_PREFIX) &&
        !json_get(json_get(receipt, "recipe"), "prefix"))
        config->prefix = prefix;
    if (text_equal(config->prefix, prefix))
        config->variant = json_text(receipt, "variant");
}

static void resolve_folders(struct config *config, struct diag *diag)
{
    const struct recipe *recipe = config->recipe;
    const char *source = recipe_text(recipe, OPT_SOURCE);
    const char *preset = recipe_text(recipe, OPT_PRESET);
    /* These two share their first stages, and one grows into the other. */
    bool usual = text_equal(preset, "default") || text_equal(preset, "core");
    const char *name = text_format("llvm-%s%s%s", usual ? "" : text_replace(preset, "-llvm", ""),
                                   usual ? "" : "-", config->llvm);
    config->cache = config->host->cache;
    config->work = recipe_text(recipe, OPT_WORK);
    config->prefix = recipe_text(recipe, OPT_PREFIX);

    config->store = recipe_switch(recipe, OPT_STORE) ? recipe_text(recipe, OPT_STORE) : NULL;
    if (text_equal(config->store, "true"))
        config->store = path_join(config->cache, "store");
    if (!config->work)
        config->work = text_format("%s/work/%s%s%.8s", config->cache, name, source ? "-" : "",
                                   source ? digest_short(source) : "");
    config->variant = variant_of(recipe);
    if (!config->prefix)
        config->prefix = default_prefix(config->variant, config->llvm);

    refuse_overlap(config, OPT_WORK, "work directory", config->work, "prefix", config->prefix,
                   diag);
    if (config->host->source_is_folder) {
        refuse_overlap(config, OPT_WORK, "work directory", config->work, "source", source, diag);
        refuse_overlap(config, OPT_PREFIX, "prefix", config->prefix, "source", source, diag);
        refuse_overlap(config, OPT_SOURCE, "source", source, "prefix", config->prefix, diag);
        refuse_overlap(config, OPT_SOURCE, "source", source, "work directory's own copy",
                       path_join(config->work, TREE_FOLDER), diag);
    }
    if (config->store)
        refuse_overlap(config, OPT_STORE, "store", config->store, "prefix", config->prefix, diag);
    if (!text_equal(config->prefix, config->work))
        refuse_overlap(config, OPT_PREFIX, "prefix", config->prefix, "work directory", config->work,
                       diag);

    const char *paths[] = {[OPT_PREFIX] = config->prefix,
                           [OPT_WORK] = config->work,
                           [OPT_SYSROOT] = recipe_text(recipe, OPT_SYSROOT),
                           [OPT_BUILD_SYSROOT] = config->host->build_sysroot};
    for (enum option_id id = 0; id < COUNT_OF(paths); id++) {
        const char *bad = paths[id] ? strpbrk(paths[id], ";:,|\"\\$%#[]*?\n") : NULL;
        if (bad) {
            diag_error(diag, recipe_place(recipe, id),
                       "%s has a '%c' in it, which CMake, clang or the linker would misread",
                       paths[id], *bad);
            diag_remedy(diag,
                        "give %s a folder whose path has none of ; : , | \" \\ $ %% # [ ] * ?",
                        option_flag(id));
        }
    }
}

struct resources config_share_of(struct resources available, long jobs, long long memory)
{
    if (!memory)
        memory = available.memory / 10 * 9;
    if (!jobs)
        jobs = MAX(1, MIN(available.cores, (long)(memory / MEMORY_PER_JOB)));
    return (struct resources){jobs, memory};
}

static void resolve_resources(struct config *config)
{
    struct resources share =
        config_share_of(config->host->resources, (long)recipe_number(config->recipe, OPT_JOBS),
                        recipe_number(config->recipe, OPT_MEMORY));
    long most = (long)recipe_number(config->recipe, OPT_MAX_JOBS);
    config->jobs = most ? MIN(most, share.cores) : share.cores;
    config->memory = share.memory;
}

static void check_installed_clang(const struct config *config, struct diag *diag)
{
    const struct tool *cc = &config->host->cc;
    int major = version_major(config->llvm);
    if (cc->version && (!config->host->is_clang || version_major(cc->version) != major)) {
        diag_error(diag, recipe_place(config->recipe, OPT_HOST_CC),
                   "the runtimes of LLVM %s need clang %d, and %s is %s %s", config->llvm, major,
                   cc->path, config->host->is_clang ? "clang" : "GCC", cc->version);
        diag_remedy(diag, "install clang-%d, or name it with --host-cc", major);
    }
}

bool config_resolve(struct config *config, const struct recipe *recipe, const struct host *host,
                    struct diag *diag)
{
    *config = (struct config){
        .recipe = recipe,
        .host = host,
        .build_sysroot = host->build_sysroot,
        .stages = (int)recipe_number(recipe, OPT_STAGES),
        .monorepo = !text_equal(recipe_text(recipe, OPT_PRESET), "runtimes"),
    };
    if (!resolve_version(config, diag))
        return false;
    if (!config->monorepo)
        check_installed_clang(config, diag);
    resolve_folders(config, diag);
    resolve_resources(config);
    resolve_workers(config, diag);
    resolve_switches(config, diag);
    resolve_source(config, diag);
    resolve_optimize(config, diag);
    resolve_components(config, diag);
    resolve_targets(config, diag);
    resolve_tests(config, diag); /* of all components, also those that the GPUs have brought */
    resolve_distribution(config, diag);
    check_conflicts(config, diag);
    return !diag->failed;
}
