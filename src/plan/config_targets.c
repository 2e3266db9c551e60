/* The GPU lists, and the back ends that follow from them. */
#include "plan/config.h"

#include "base/data.h"
#include "host/gpu/support.h"

#define TARGETS "stages/targets.yaml"

static enum option_id option_of(enum vendor vendor)
{
    return vendor == VENDOR_NVIDIA ? OPT_CUDA : OPT_AMDGPU;
}

static struct gpu_need need_of(const struct config *config)
{
    return (struct gpu_need){version_major(config->llvm), config_has(config, "offload")};
}

/* What was asked for is refused if it cannot be served; what was only found gets a warning. */
static void add_gpu(struct config *config, enum vendor vendor, const char *word, const char *place,
                    bool asked, struct diag *diag)
{
    struct strings names = {0};
    struct diag ignored = {0};
    if (!gpu_read_name(vendor, word, place, &names, asked ? diag : &ignored) && !asked)
        diag_warning(diag, place, "'%s' is not the name of a GPU, and is left out", word);
    if (names.count && gpu_check(vendor, names.items[0], need_of(config),
                                 asked ? SEVERITY_ERROR : SEVERITY_WARNING, place, diag))
        strings_add_once(&config->gpus[vendor], names.items[0]);
}

static void add_present_gpus(struct config *config, enum vendor vendor, struct diag *diag)
{
    const struct gpu_source *present = &config->host->present_gpus[vendor];
    if (present->failure) {
        diag_warning(diag, present->place, "the probe for %s GPUs failed, so none is built for: %s",
                     vendors[vendor].maker, present->failure);
        diag_remedy(diag, "name them with %s, or say none", option_flag(option_of(vendor)));
    }
    struct strings words = {0};
    LIST_EACH (word, present->words)
        strings_add_once(&words, *word);
    LIST_EACH (word, words)
        add_gpu(config, vendor, *word, present->place, false, diag);
}

struct gpu_source config_gpu_list(const struct config *config, enum vendor vendor)
{
    struct gpu_source list = {recipe_list(config->recipe, option_of(vendor)),
                              recipe_place(config->recipe, option_of(vendor))};
    return list.place ? list : config->host->listed_gpus[vendor];
}

static void resolve_gpus(struct config *config, enum vendor vendor, struct diag *diag)
{
    struct gpu_source list = config_gpu_list(config, vendor);
    if (!list.place)
        list.words = STRINGS("auto");
    if (!gpu_supported(vendor, need_of(config)).count) { /* older than the table */
        if (!list.place ? config->host->present_gpus[vendor].words.count
                        : list.words.count && !text_equal(list.words.items[0], "none")) {
            diag_warning(diag, list.place,
                         "llboot does not know the GPUs of LLVM %s, so the %s list is unused",
                         config->llvm, vendors[vendor].key);
            diag_remedy(diag, "add %s to targets if you need it", vendors[vendor].backend);
        }
        return;
    }
    LIST_EACH (typed, list.words) {
        const char *word = text_lower(*typed);
        if (text_equal(word, "auto") || text_equal(word, "native")) {
            add_present_gpus(config, vendor, diag);
            if (text_equal(word, "native") && !config->gpus[vendor].count) {
                diag_error(diag, list.place,
                           "'native' means this machine's GPUs, and it has none from %s that LLVM "
                           "%s serves",
                           vendors[vendor].maker, config->llvm);
                diag_remedy(diag, "name the architectures, or use 'auto', which accepts none");
            }
        } else if (text_equal(word, "all") || text_equal(word, "all-major")) {
            struct strings names = gpu_supported(vendor, need_of(config));
            LIST_EACH (name, names)
                if (text_equal(word, "all") || text_ends(*name, "0"))
                    strings_add_once(&config->gpus[vendor], *name);
        } else if (!text_equal(word, "none")) {
            add_gpu(config, vendor, *typed, list.place, true, diag);
        }
    }
}

bool config_offloads_to(const struct config *config, enum vendor vendor)
{
    return config_has(config, "offload") && config->gpus[vendor].count &&
           strings_have(config->targets, vendors[vendor].backend);
}

struct strings config_device_architectures(const struct config *config)
{
    struct strings names = {0};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        if (config_offloads_to(config, vendor))
            LIST_EACH (name, config->gpus[vendor])
                strings_add_once(&names, gpu_processor(*name));
    return names;
}

static bool resolve_host(struct config *config, struct diag *diag)
{
    struct facts facts = config_facts(config);
    LIST_EACH (row, node_get(data_yaml(TARGETS), "hosts")->children) {
        if (facts_hold(&facts, node_words(row, "when"))) {
            config->backend = node_text(row, "backend");
            config->triple = config->monorepo || !config->host->clang_triple
                                 ? node_text(row, "triple")
                                 : config->host->clang_triple;
            const char *cpu = recipe_text(config->recipe, OPT_CPU),
                       *sysroot = recipe_text(config->recipe, OPT_SYSROOT);
            if (!text_equal(cpu, "generic"))
                config->cpu_flag = text_format("%s=%s", node_text(row, "cpu_flag"), cpu);
            config->loader = text_format("%s%s", sysroot ? sysroot : "", node_text(row, "loader"));
            return true;
        }
    }
    diag_error(diag, NULL, "llboot does not know how to build on a %s machine",
               config->host->machine);
    return diag_remedy(diag, "add a row for it to stages/targets.yaml");
}

static bool backend_holds(const struct config *config, const struct node *backend, const char *key)
{
    return facts_hold(&(struct facts){.llvm = config->llvm}, node_words(backend, key));
}

static void add_backend(struct config *config, const struct node *backend, bool by_name,
                        struct diag *diag)
{
    bool exists = backend_holds(config, backend, "exists");
    bool experimental =
        node_get(backend, "experimental") && backend_holds(config, backend, "experimental");
    if (by_name && !exists) {
        diag_error(diag, recipe_place(config->recipe, OPT_TARGETS), "LLVM %s has no back end %s",
                   config->llvm, backend->key);
        diag_remedy(diag, "it needs %s", node_text(backend, "exists"));
    } else if (by_name || (exists && !experimental)) {
        strings_add_once(&config->targets, backend->key);
        if (experimental)
            strings_add_once(&config->experimental_targets, backend->key);
    }
}

static void add_target(struct config *config, const char *typed, struct diag *diag)
{
    const struct node *backends = node_get(data_yaml(TARGETS), "backends");
    const char *word = text_lower(typed);
    bool known = text_equal(word, "auto") || text_equal(word, "host") || text_equal(word, "native");
    if (known)
        strings_add_once(&config->targets, config->backend);
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        if (text_equal(word, "auto") && config->gpus[vendor].count)
            strings_add_once(&config->targets, vendors[vendor].backend);
    LIST_EACH (backend, backends->children) {
        bool named = text_equal(word, text_lower(backend->key)) ||
                     strings_have(node_words(backend, "names"), word);
        if (named || text_equal(word, "all")) {
            add_backend(config, backend, named, diag);
            known = true;
        }
    }
    if (!known) {
        diag_error(diag, recipe_place(config->recipe, OPT_TARGETS),
                   "'%s' is not a back end of LLVM", typed);
        diag_suggest(diag, typed, node_keys(backends));
    }
}

void resolve_targets(struct config *config, struct diag *diag)
{
    if (!resolve_host(config, diag))
        return;
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        resolve_gpus(config, vendor, diag);
        const char *toolkit =
            recipe_text(config->recipe, vendor == VENDOR_NVIDIA ? OPT_CUDA_PATH : OPT_ROCM_PATH);
        config->toolkits[vendor] = toolkit ? toolkit : config->host->toolkits[vendor];
    }
    struct strings typed = recipe_list(config->recipe, OPT_TARGETS);
    LIST_EACH (name, typed)
        add_target(config, *name, diag);
    if (diag->failed)
        return;

    if (config->monorepo && config->gpus[VENDOR_AMD].count && config_has(config, "offload") &&
        !config_has(config, "lld")) {
        diag_note(diag, NULL, "lld is built too: no other linker makes programs for AMD GPUs");
        strings_add(&config->components, "lld");
        strings_add(&config->projects, "lld");
    }
    const char *place = recipe_place(config->recipe, OPT_TARGETS);
    if (!strings_have(config->targets, config->backend)) {
        diag_error(diag, place,
                   "targets lacks %s, so the toolchain could not compile for this machine",
                   config->backend);
        diag_remedy(diag, "add %s, or 'host'", config->backend);
    }
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        if (config->gpus[vendor].count && !strings_have(config->targets, vendors[vendor].backend)) {
            diag_warning(diag, place, "the %s list (%s) is unused, because targets lacks %s",
                         vendors[vendor].key, strings_join(config->gpus[vendor], ", "),
                         vendors[vendor].backend);
            diag_remedy(diag, "add %s to targets, or leave targets out", vendors[vendor].backend);
        }
    }
}
