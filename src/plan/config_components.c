/* Which projects and runtimes are built, and whose tests run. */
#include "plan/config.h"

#include "base/data.h"

static const struct node *table(void)
{
    return data_yaml("stages/components.yaml");
}

static bool is_built(const struct config *config, const struct node *component)
{
    return facts_hold(&(struct facts){.llvm = config->llvm}, node_words(component, "built_if"));
}

/* Some projects became runtimes. */
static const char *kind_of(const struct config *config, const struct node *component)
{
    bool project =
        node_get(component, "project_if") &&
        facts_hold(&(struct facts){.llvm = config->llvm}, node_words(component, "project_if"));
    return project ? "project" : node_text(component, "kind");
}

static struct strings names_of_kind(const char *kind)
{
    struct strings names = {0};
    LIST_EACH (component, table()->children)
        if (text_equal(node_text(component, "kind"), kind))
            strings_add(&names, component->key);
    return names;
}

static void want(const struct config *config, const char *name, struct strings *wanted)
{
    if (strings_have(*wanted, name))
        return;
    strings_add(wanted, name);
    struct strings needs = node_words(node_get(table(), name), "needs");
    LIST_EACH (need, needs)
        if (config->monorepo || !text_equal(*need, "clang"))
            want(config, *need, wanted);
    LIST_EACH (other, table()->children)
        if (text_equal(node_text(other, "added_by"), name) && is_built(config, other))
            want(config, other->key, wanted);
}

static void want_listed(const struct config *config, enum option_id id, struct strings *wanted,
                        struct diag *diag)
{
    struct strings names = recipe_list(config->recipe, id);
    LIST_EACH (typed, names) {
        const char *name = text_replace(text_replace(text_lower(*typed), "_", "-"), "c++", "cxx");
        if (node_get(table(), name)) {
            want(config, name, wanted); /* a runtime among the projects is still a runtime */
        } else if (!text_equal(name, "none")) {
            const char *kind = id == OPT_PROJECTS ? "project" : "runtime";
            diag_error(diag, recipe_place(config->recipe, id),
                       "'%s' is not a %s that llboot builds", *typed, kind);
            diag_suggest(diag, name, names_of_kind(kind));
        }
    }
}

static const struct node *component_for_tests(const char *typed)
{
    LIST_EACH (component, table()->children) {
        struct strings names = node_words(component, "suites");
        strings_add(&names, component->key);
        LIST_EACH (name, names)
            if (text_equal(text_lower(*name), text_lower(typed)))
                return component;
    }
    return NULL;
}

void resolve_tests(struct config *config, struct diag *diag)
{
    const char *place = recipe_place(config->recipe, OPT_TESTS);
    struct strings typed = recipe_list(config->recipe, OPT_TESTS), chosen = {0}, left_out = {0};
    LIST_EACH (name, typed) {
        const struct node *component = component_for_tests(*name + (**name == '-'));
        if (text_equal(text_lower(*name), "all")) {
            strings_add_all(&chosen, config->components);
        } else if (component && **name == '-') {
            strings_add(&left_out, component->key);
        } else if (component && !node_get(component, "check")) {
            diag_error(diag, place, "%s has no lit suite", component->key);
            diag_remedy(diag, "take it out of tests");
        } else if (component && config_has(config, component->key)) {
            /* A part of another component is tested with it. */
            strings_add(&chosen, is_built(config, component) ? component->key
                                                             : node_text(component, "needs"));
        } else if (component) {
            diag_error(diag, place, "tests names %s, which this recipe does not build", *name);
            diag_remedy(diag, "add %s to the projects or runtimes, or take it out of tests",
                        component->key);
        } else if (!text_equal(text_lower(*name), "none")) {
            diag_error(diag, place, "there are no tests named '%s'", *name);
            struct strings known = STRINGS("all", "none");
            strings_add_all(&known, config->components);
            diag_suggest(diag, *name, known);
        }
    }
    if (left_out.count && left_out.count == typed.count)
        chosen = config->components;
    LIST_EACH (component, table()->children)
        if (strings_have(chosen, component->key) && !strings_have(left_out, component->key) &&
            node_get(component, "check") && is_built(config, component))
            strings_add(&config->tests, component->key);
}

static void check_available(const struct config *config, const struct node *component,
                            struct diag *diag)
{
    struct facts facts = config_facts(config);
    const struct node *missing = node_get(component, "missing");
    for (size_t i = 0; missing && i < missing->children.count; i++) {
        const struct node *row = &missing->children.items[i];
        if (!facts_hold(&facts, text_split(row->key, " ")))
            continue;
        enum option_id id =
            text_equal(node_text(component, "kind"), "project") ? OPT_PROJECTS : OPT_RUNTIMES;
        diag_error(diag, recipe_place(config->recipe, id),
                   "%s of LLVM %s cannot be built on %s: %s", component->key, config->llvm,
                   config->host->machine, row->text);
        diag_remedy(diag, "give %s a list without it", option_flag(id));
    }
}

void resolve_components(struct config *config, struct diag *diag)
{
    struct strings wanted = {0};
    if (config->monorepo)
        want(config, "llvm", &wanted);
    want_listed(config, OPT_PROJECTS, &wanted, diag);
    want_listed(config, OPT_RUNTIMES, &wanted, diag);
    /* The last stage of a bootstrap must be able to do what the one before it did. */
    if (config->monorepo && (config->stages == 3 || config->optimize.count))
        want(config, "clang", &wanted);
    /* Its static libraries hold bitcode, which GNU ld does not link. */
    if (config->monorepo && config_optimizes(config, "thinlto"))
        want(config, "lld", &wanted);
    LIST_EACH (component, table()->children)
        if (node_get(component, "in_full_llvm") && config->monorepo &&
            config_is_on(config, OPT_FULL_LLVM))
            want(config, component->key, &wanted);

    LIST_EACH (component, table()->children) {
        if (!strings_have(wanted, component->key))
            continue;
        strings_add(&config->components, component->key);
        check_available(config, component, diag);
        const char *kind = kind_of(config, component);
        if (is_built(config, component) && !text_equal(kind, "core"))
            strings_add(text_equal(kind, "project") ? &config->projects : &config->runtimes,
                        component->key);
    }
    size_t openmp_parts = config_has(config, "openmp") + config_has(config, "offload");
    if (!config->monorepo && (!openmp_parts || openmp_parts != config->components.count)) {
        diag_error(
            diag,
            recipe_place(config->recipe, config->projects.count ? OPT_PROJECTS : OPT_RUNTIMES),
            "the preset 'runtimes' builds openmp, with or without offload, and nothing else");
        diag_remedy(diag, "choose the preset 'default' or 'core' for anything more");
    }
}
