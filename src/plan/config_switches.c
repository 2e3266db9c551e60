/* The recipe's switches and libraries, and the settings that contradict each other. */
#include "plan/config.h"

#include "base/data.h"
#include "os/path.h"

bool config_is_on(const struct config *config, enum option_id id)
{
    return strings_have(config->switches, options[id].key);
}

/* Without the plugin, compiler-rt skips its tests of LTO and CFI with GNU's linkers. */
static bool gold_plugin_is_of_use(const struct config *config)
{
    const struct recipe *recipe = config->recipe;
    return config->host->binutils_headers && config->monorepo && recipe_switch(recipe, OPT_PIC) &&
           strings_have(recipe_list(recipe, OPT_RUNTIMES), "compiler-rt") &&
           strings_have(recipe_list(recipe, OPT_COMPONENTS), "all");
}

/* A switch that the user left alone may follow another. */
static bool is_on(const struct config *config, enum option_id id, struct diag *diag)
{
    const struct recipe *recipe = config->recipe;
    if (recipe_chose(recipe, id))
        return recipe_switch(recipe, id);
    if (id == OPT_CCACHE)
        return recipe_text(recipe, OPT_CCACHE_STORE) != NULL;
    if (id == OPT_GOLD_PLUGIN)
        return gold_plugin_is_of_use(config);
    if (id == OPT_OMPD)
        return recipe_switch(recipe, OPT_OMPT);
    if (id == OPT_LIBXML2 && recipe_switch(recipe, OPT_FULL_LLVM)) {
        diag_note(diag, NULL,
                  "libxml2 is left out, since distributions link it with GCC's C++ "
                  "library through ICU; llvm-mt and lld-link then cannot merge manifests");
        diag_remedy(diag,
                    "to keep it, give --libxml2 the prefix of one that was built without ICU");
        return false;
    }
    return recipe_switch(recipe, id);
}

static void add_library_prefix(struct config *config, enum option_id id, struct diag *diag)
{
    const char *prefix = recipe_text(config->recipe, id);
    struct strings folders = config->host->library_folders[id];
    if (!folders.count) {
        diag_error(diag, recipe_place(config->recipe, id), "%s has no lib or lib64 folder", prefix);
        diag_remedy(diag, "name the prefix of %s, which holds include/ and lib/", options[id].key);
    }
    strings_add_once(&config->library_prefixes, prefix);
    LIST_EACH (folder, folders)
        strings_add_once(&config->run_paths, path_absolute(*folder, NULL));
}

void resolve_switches(struct config *config, struct diag *diag)
{
    if (config->host->gcc_libraries)
        strings_add(&config->run_paths, config->host->gcc_libraries);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (!option_is_switch(id) || !is_on(config, id, diag))
            continue;
        strings_add(&config->switches, options[id].key);
        if (options[id].kind == KIND_LIBRARY && *recipe_text(config->recipe, id) == '/')
            add_library_prefix(config, id, diag);
        if (config->host->static_libraries[id].prefix)
            strings_add_once(&config->library_prefixes, config->host->static_libraries[id].prefix);
    }
}

/* With it, archives that were made for position-independent programs serve too, as Debian's are. */
const char *config_static_link_flag(const struct config *config)
{
    struct strings names = {0};
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct static_library *library = &config->host->static_libraries[id];
        LIST_EACH (variable, library->variables)
            if (variable->value)
                strings_add_once(&names, path_name(variable->value));
        LIST_EACH (need, library->needs)
            if (**need == '/')
                strings_add_once(&names, path_name(*need));
    }
    return names.count
               ? text_format("-Wl,--exclude-libs=%s", strings_join(names, ",--exclude-libs="))
               : NULL;
}

/* KEY=VALUE for every value that is set, and chose-KEY where the user set it. */
static struct facts facts_with_recipe(const struct config *config)
{
    struct facts facts = config_facts(config);
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        struct strings values = recipe_list(config->recipe, id);
        LIST_EACH (value, values)
            strings_add(&facts.words, text_format("%s=%s", options[id].key, *value));
        if (recipe_chose(config->recipe, id) && values.count)
            strings_add(&facts.words, text_format("chose-%s", options[id].key));
    }
    if (config_device_architectures(config).count)
        strings_add(&facts.words, "device");
    if (config->optimize.count)
        strings_add(&facts.words, "optimize");
    if (config_makes_profile(config) || config_optimizes(config, "bolt"))
        strings_add(&facts.words, "training");
    return facts;
}

struct strings conflicts_vocabulary(void)
{
    struct strings words = config_vocabulary();
    strings_add_all(&words, STRINGS("device", "optimize", "training"));
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        strings_add_all(&words, STRINGS(text_format("%s=*", options[id].key),
                                        text_format("chose-%s", options[id].key)));
    return words;
}

static const char *setting_text(const struct recipe *recipe, const char *key)
{
    enum option_id id = option_find(key);
    struct strings values = recipe_list(recipe, id);
    const char *source = recipe_chose(recipe, id) ? recipe_place(recipe, id)
                         : id == OPT_PRESET
                             ? "the default"
                             : text_format("the preset '%s'", recipe_text(recipe, OPT_PRESET));
    return text_format("`%s: %s` (%s)", key, values.count ? strings_join(values, ", ") : "none",
                       source);
}

void check_conflicts(const struct config *config, struct diag *diag)
{
    struct facts facts = facts_with_recipe(config);
    LIST_EACH (row, data_yaml("stages/conflicts.yaml")->children) {
        if (!facts_hold(&facts, node_words(row, "when")))
            continue;
        struct strings keys = node_words(row, "keys");
        diag_error(diag, NULL, "%s and %s contradict each other: %s",
                   setting_text(config->recipe, keys.items[0]),
                   setting_text(config->recipe, keys.items[1]), node_text(row, "why"));
        diag_remedy(diag, "change %s or %s", keys.items[0], keys.items[1]);
    }
}
