#include "hunt/setup.h"

#include "base/data.h"
#include "engine/store.h"
#include "engine/workdir.h"
#include "model/driver_config.h"
#include "model/reach.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "results/judge.h"

#include <string.h>

#define COMPILER_FOLDER "compiler"

static const struct node *components(void)
{
    return data_yaml("stages/components.yaml");
}

static const char *top_of(const char *path)
{
    return text_slice(path, strcspn(path, "/"));
}

const char *component_of_test(const char *test)
{
    if (!strstr(test, " :: "))
        return node_get(components(), top_of(test)) ? top_of(test) : NULL;
    const char *suite = text_slice(test, test_suite_length(test));
    LIST_EACH (component, components()->children) {
        struct strings names = node_words(component, "suites");
        strings_add_all(&names, STRINGS(text_format("%s-unit", component->key),
                                        node_text(component, "suites_like")));
        LIST_EACH (name, names)
            if (suite_matches(suite, *name))
                return component->key;
    }
    return NULL;
}

static bool is_built_from(const char *component, const char *folder)
{
    struct strings needs = node_words(node_get(components(), component), "needs"),
                   seen = STRINGS(component);
    for (size_t i = 0; i < needs.count; i++) {
        if (strings_have(seen, needs.items[i]))
            continue;
        strings_add(&seen, needs.items[i]);
        strings_add_all(&needs, node_words(node_get(components(), needs.items[i]), "needs"));
    }
    /* Everything is built from LLVM, and from the folders that all share, of which libc is one. */
    return strings_have(seen, folder) || !node_get(node_get(components(), folder), "check") ||
           text_equal(folder, "llvm");
}

struct strings components_reached(const struct config *config, struct strings files)
{
    struct strings reached = {0};
    LIST_EACH (component, config->tests) {
        LIST_EACH (file, files) {

            if (is_built_from(*component, top_of(*file)) &&
                (strchr(*file, '/') || !path_is_of_kind(*file, "prose")))
                strings_add_once(&reached, *component);
        }
    }
    return reached;
}

static void set(struct recipe *recipe, enum option_id id, struct strings values)
{
    recipe->settings[id] = (struct setting){values, "`llboot try`"};
}

static void unset(struct recipe *recipe, enum option_id id, const char *value)
{
    recipe->settings[id] = (struct setting){STRINGS(value), value ? "preset" : NULL, true};
}

/* The stage of the store that was used last, if its clang works on its own. It then stays, since
 * another compiler would build everything again. */
static const char *clang_from_store(const struct config *config, const char *work)
{
    const char *folder = path_join(work, COMPILER_FOLDER), *clang = path_join(folder, "bin/clang"),
               *unfinished = text_format("%s.new", folder);
    struct store_entries entries = config->store && !path_exists(path_join(work, "stage1"))
                                       ? store_list(config->store)
                                       : (struct store_entries){0};
    struct diag ignored = {0};
    LIST_EACH (listed, entries) {
        struct store_entry entry;
        if (path_exists(clang) || !config->host->gcc_folder ||
            !store_find(config->store, listed->key, &entry))
            continue;
        if (tree_remove(unfinished, &ignored) &&
            store_take(config->store, &entry, unfinished, &ignored) &&
            driver_config_write(
                path_join(unfinished, "bin"),
                STRINGS(text_format("--gcc-install-dir=%s", config->host->gcc_folder)),
                STRINGS("clang", "clang++"), &ignored) &&
            process_ask(STRINGS(path_join(unfinished, "bin/clang"), "--version")))
            file_rename(unfinished, folder, &ignored);
    }
    tree_remove(unfinished, &ignored);
    return path_exists(clang) ? clang : NULL;
}

static void choose_parts(struct recipe *recipe, const struct config *config,
                         const struct plan *earlier, struct strings paths)
{
    const struct node *backends = node_get(data_yaml("stages/targets.yaml"), "backends");
    struct strings parts = STRINGS("none"), targets = {0};
    strings_add_all(&parts, recipe_list(recipe, OPT_PROJECTS)); /* not what only a runtime needs */
    strings_add_all(&parts,
                    recipe_chose(recipe, OPT_RUNTIMES) ? config->runtimes : (struct strings){0});
    strings_add_all(&parts, earlier ? earlier->components : (struct strings){0});
    strings_add_all(&targets, earlier ? earlier->targets : (struct strings){0});
    strings_add_all(&targets, config->targets);
    LIST_EACH (path, paths) {
        const char *component = component_of_test(*path);
        struct strings folders = text_split(*path, "/ ");
        if (component && node_get(node_get(components(), component), "check") &&
            !path_is_of_kind(*path, "prose"))
            strings_add_once(&parts, component);
        LIST_EACH (folder, folders)
            if (node_get(backends, *folder))
                strings_add_once(&targets, *folder);
    }
    set(recipe, OPT_PROJECTS, parts);
    set(recipe, OPT_RUNTIMES, STRINGS("none"));
    set(recipe, OPT_TARGETS, targets);
}

struct recipe *workbench_recipe(const struct config *config, struct strings paths,
                                struct diag *diag)
{
    const char *work = path_join(config->work, TRY_FOLDER);
    if (!config->monorepo) {
        diag_error(diag, recipe_place(config->recipe, OPT_PRESET),
                   "the preset 'runtimes' builds no compiler to try");
        diag_remedy(diag, "leave the preset out");
        return NULL;
    }
    struct recipe *recipe = NEW(struct recipe);
    *recipe = *config->recipe;
    choose_parts(recipe, config, workdir_plan(work, &(struct diag){0}), paths);
    set(recipe, OPT_WORK, STRINGS(work));
    set(recipe, OPT_LLVM, STRINGS(config->llvm));
    set(recipe, OPT_STAGES, STRINGS("1"));
    set(recipe, OPT_INSTALL, STRINGS("false"));
    static const enum option_id dropped[] = {
        OPT_OPTIMIZE, OPT_PROFILE,   OPT_TRAIN,      OPT_FULL_LLVM,     OPT_INSTALL_ANYWAY,
        OPT_BASELINE, OPT_MULTICALL, OPT_STANDALONE, OPT_BUILD_SYSROOT, OPT_GLIBC};
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
        unset(recipe, dropped[i], NULL);
    unset(recipe, OPT_COMPONENTS, "all");
    unset(recipe, OPT_COMPARE, "none");
    unset(recipe, OPT_BOOST, "none");
    unset(recipe, OPT_PRESET, "core");
    if (!recipe_chose(recipe, OPT_ASSERTIONS))
        set(recipe, OPT_ASSERTIONS, STRINGS("true"));
    if (!recipe_chose(recipe, OPT_CCACHE) && path_find_program("ccache"))
        set(recipe, OPT_CCACHE, STRINGS("true"));
    const char *clang = recipe_chose(recipe, OPT_HOST_CC) || recipe_chose(recipe, OPT_HOST_CXX)
                            ? NULL
                            : clang_from_store(config, work);
    if (clang)
        set(recipe, OPT_HOST_CC, STRINGS(clang));

    /* A bootstrap's variables for its other stages have no place here. */
    struct strings cmake = {0}, own = recipe_list(recipe, OPT_CMAKE), env = {0},
                   variables = recipe_list(recipe, OPT_ENV);
    LIST_EACH (variable, own) {
        const char *last = text_after(*variable, text_format("stage%d.", config->stages));
        if (last || !strings_match(STRINGS("stage[0-9].*"), *variable))
            strings_add(&cmake, last ? last : *variable);
    }
    LIST_EACH (variable, variables)
        if (!strings_match(
                STRINGS("@(stage[2-9]|instrumented|compare|install|verify|profile|probe).*=*"),
                *variable))
            strings_add(&env, *variable);
    set(recipe, OPT_CMAKE, cmake);
    set(recipe, OPT_ENV, env);
    return recipe;
}
