/* Which of LLVM's distribution components are installed. */
#include "plan/config.h"

#include "base/data.h"

static void add_rows(struct config *config, const char *table, struct strings *names)
{
    struct facts facts = config_facts(config);
    LIST_EACH (row, node_get(data_yaml("stages/distribution.yaml"), table)->children) {
        const char *with = node_text(row, "with");
        bool applies = !with || (text_equal(with, "runtimes") ? config->runtimes.count > 0
                                                              : strings_have(*names, with));
        struct strings components = node_words(row, "components");
        LIST_EACH (component, components)
            if (applies && facts_hold(&facts, node_words(row, "when")))
                strings_add_once(names, *component);
    }
}

void resolve_distribution(struct config *config, struct diag *diag)
{
    const char *place = recipe_place(config->recipe, OPT_COMPONENTS);
    struct strings typed = recipe_list(config->recipe, OPT_COMPONENTS), names = {0};
    LIST_EACH (name, typed) {
        const char *word = text_lower(*name);
        const struct node *component = node_get(data_yaml("stages/components.yaml"), word);
        bool is_runtime = component && text_equal(node_text(component, "kind"), "runtime");
        if (text_equal(word, "all"))
            return;
        if (text_equal(word, "toolchain")) {
            add_rows(config, "toolchain", &names);
        } else if (component && !config_has(config, word)) {
            diag_error(diag, place, "components names %s, which this recipe does not build", word);
            diag_remedy(diag, "add it to the %s", is_runtime ? "runtimes" : "projects");
        } else if (!is_runtime && !strings_have(STRINGS("none", "runtimes", "builtins"), word)) {
            strings_add_once(&names, *name);
        }
    }
    add_rows(config, "needed", &names);
    strings_sort(&names);
    config->distribution = names;
    if (!names.count && !diag->failed) {
        diag_error(diag, place, "components names nothing to install");
        diag_remedy(diag, "write all, toolchain, or names such as clang and llvm-ar; --no-install "
                          "installs nothing");
    }
}
