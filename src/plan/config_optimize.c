/* How the shipped compiler is made faster: the keys optimize, profile and train. */
#include "plan/config.h"

#include <string.h>

bool config_optimizes(const struct config *config, const char *way)
{
    return strings_have(config->optimize, way);
}

bool config_makes_profile(const struct config *config)
{
    return config_optimizes(config, "pgo") && !recipe_text(config->recipe, OPT_PROFILE);
}

struct strings config_profile_traits(const struct config *config)
{
    /* A batch's functions are inlined into each other before they are counted. */
    bool batched = text_equal(recipe_text(config->recipe, OPT_BATCH), "all");
    return STRINGS(text_format("llvm=%s", config->llvm),
                   text_format("machine=%s", config->host->machine),
                   text_format("build_type=%s", recipe_text(config->recipe, OPT_BUILD_TYPE)),
                   config_is_on(config, OPT_ASSERTIONS) ? "assertions=on" : "assertions=off",
                   config_is_on(config, OPT_FULL_LLVM) ? "full_llvm=on" : "full_llvm=off",
                   batched ? "batch=all" : "batch=none|early");
}

static void resolve_ways(struct config *config, struct diag *diag)
{
    struct strings ways = STRINGS("pgo", "thinlto", "bolt"), wanted = {0},
                   typed = recipe_list(config->recipe, OPT_OPTIMIZE);
    LIST_EACH (word, typed) {
        const char *way = text_replace(text_replace(text_lower(*word), "-", ""), "_", "");
        if (text_equal(way, "all")) {
            strings_add_all(&wanted, ways);
        } else if (strings_have(ways, way)) {
            strings_add(&wanted, way);
        } else if (!text_equal(way, "none")) {
            diag_error(diag, recipe_place(config->recipe, OPT_OPTIMIZE),
                       "'%s' is not a way to optimize", *word);
            diag_remedy(diag, "write any of pgo, thinlto and bolt; or all, or none");
        }
    }
    if (recipe_text(config->recipe, OPT_PROFILE) && !strings_have(typed, "none"))
        strings_add(&wanted, "pgo");
    LIST_EACH (way, ways)
        if (strings_have(wanted, *way))
            strings_add(&config->optimize, *way);
}

void resolve_optimize(struct config *config, struct diag *diag)
{
    resolve_ways(config, diag);
    if (config_optimizes(config, "bolt") &&
        !strings_have(STRINGS("x86_64", "aarch64"), config->host->machine)) {
        diag_error(diag, recipe_place(config->recipe, OPT_OPTIMIZE),
                   "BOLT cannot instrument programs on %s", config->host->machine);
        diag_remedy(diag, "write pgo,thinlto");
    }
    const char *program = recipe_text(config->recipe, OPT_TRAIN);
    config->train = config->host->train;
    if (program && !config->train) {
        diag_error(diag, recipe_place(config->recipe, OPT_TRAIN), "'%s' is not a program", program);
        diag_remedy(diag, config->host->train_exists ? "make it executable, with chmod +x"
                          : strchr(program, ' ') ? "put the command into a script, and name that"
                                                 : "name a script that compiles with $CC and $CXX");
    }
}
