/* What the launcher may do to a stage's objects. */
#include "plan/stage.h"

#include "base/data.h"
#include "base/digest.h"
#include "model/quirks.h"

/* Raise it when a technique makes other bytes than before. */
#define TECHNIQUES_VERSION "1"

/* Whether compiles may go to other nodes, whichever of those then turn out to be there. */
static bool is_distributed(const struct config *config)
{
    return config->workers.count ||
           (config->workers_from_slurm &&
            (config->host->slurm_nodes > 1 || recipe_number(config->recipe, OPT_SLURM_NODES) > 1));
}

static const char *hidden_inputs_of(const struct config *config, const struct stage *stage)
{
    struct strings inputs = STRINGS(TECHNIQUES_VERSION);
    strings_add_all(&inputs, stage->techniques);
    LIST_EACH (shortcut, stage->shortcuts) {
        strings_add_all(&inputs, shortcut->outputs);
        strings_add_all(&inputs, shortcut->flags);
    }
    struct strings tables = stage->batch ? llvm_batch_tables(config->llvm) : (struct strings){0};
    strings_add_all(&inputs, tables);
    strings_add_all(&inputs, STRINGS(stage->batch ? data_text("stages/sizes.yaml") : NULL));
    return digest_short(strings_join(inputs, "\n"));
}

void stage_choose_techniques(const struct config *config, struct stage *stage,
                             const struct facts *facts)
{
    LIST_EACH (row, data_yaml("stages/shortcuts.yaml")->children)
        if (facts_hold(facts, node_words(row, "when")))
            *LIST_ADD(stage->shortcuts) =
                (struct shortcut){node_get(row, "links") != NULL,
                                  node_words(row, node_get(row, "links") ? "links" : "compiles"),
                                  node_text(row, "with"), node_words(row, "flags")};
    const char *version = config->host->cxx.version;
    bool can_map = !stage->by_gcc || !version || version_major(version) >= 8,
         is_for_debugging =
             config->incremental ||
             (strings_match(STRINGS("*Deb*"), recipe_text(config->recipe, OPT_BUILD_TYPE)) &&
              !config_is_on(config, OPT_STRIP));
    const struct {
        const char *name;
        bool on;
    } techniques[] = {
        {"shortcuts", stage->shortcuts.count > 0},
        {"prefix map", config_is_on(config, OPT_CCACHE) || (stage->final && can_map)},
        {"debug prefix map", stage->final && can_map && !is_for_debugging},
        {"batch", pairs_get(stage->cmake, "CMAKE_UNITY_BUILD") != NULL},
        {"pch", stage->pch && !is_distributed(config)},
        {"pch where no worker could serve", stage->pch && is_distributed(config)},
    };
    for (size_t i = 0; i < COUNT_OF(techniques); i++)
        if (techniques[i].on)
            strings_add(&stage->techniques, techniques[i].name);
    /* Of a stage that is thrown away, only the behaviour matters. */
    stage->hidden_inputs = stage->exact ? hidden_inputs_of(config, stage) : "none";
}
