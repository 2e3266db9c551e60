/* The step `probe`, which tries in the first minute what the last stage would meet after hours. */
#include "plan/plan.h"

#include "base/data.h"
#include "model/plan_file.h"
#include "os/path.h"

#include <string.h>

static bool can_be_tried(const struct config *config, const struct pair *variable)
{
    return !strings_match(node_words(data_yaml("stages/probes.yaml"), "needs_clang"),
                          variable->name) &&
           !strstr(variable->value, text_format("%s/stage", config->work));
}

static void plan_configure(struct probes *probes, const struct config *config)
{
    struct recipe recipe = *config->recipe;
    struct config tried = *config;
    tried.build_sysroot = NULL; /* the host's C++ library may not work on it */
    struct config plain = tried;
    recipe.settings[OPT_CMAKE] = (struct setting){0};
    plain.recipe = &recipe;
    if (!text_equal(strings_join(recipe_list(&recipe, OPT_COMPONENTS), " "), "toolchain"))
        plain.distribution = (struct strings){0};
    struct pairs own = stage_plan(&plain, config->stages).cmake,
                 all = stage_plan(&tried, config->stages).cmake;
    LIST_EACH (variable, all)
        if (can_be_tried(config, variable) &&
            !text_equal(pairs_get(own, variable->name), variable->value))
            strings_add(&probes->variables,
                        text_format("-D%s=%s", variable->name, variable->value));
    if (!probes->variables.count)
        return;
    probes->configure =
        STRINGS(config->host->cmake.path, "-G", "Ninja", "-S", path_join(config->tree, "llvm"),
                "-B", path_join(config->work, PROBE_FOLDER),
                text_format("-DCMAKE_C_COMPILER=%s", config->host->cc.path),
                text_format("-DCMAKE_CXX_COMPILER=%s", config->host->cxx.path));
    LIST_EACH (variable, own)
        if (can_be_tried(config, variable))
            strings_add(&probes->configure,
                        text_format("-D%s=%s", variable->name, variable->value));
}

void plan_add_probe(struct plan *plan, const struct config *config)
{
    struct probes *probes = &plan->probes;
    struct facts facts = config_facts(config);
    LIST_EACH (row, node_get(data_yaml("stages/probes.yaml"), "files")->children)
        if (facts_hold(&facts, node_words(row, "when")))
            strings_add(&probes->files, node_text(row, "file"));
    if (config->stages > 1)
        plan_configure(probes, config);
    if (config->cpu_flag && config->stages > 1) {
        probes->cpu = recipe_text(config->recipe, OPT_CPU);
        probes->backend = config->backend;
    }
    if (!probes->files.count && !probes->configure.count && !probes->cpu)
        return;
    /* It only saves time, so an edit of the source does not run it again. */
    struct step *step = plan_add_step(plan, STEP_PROBE, "probe", (struct strings){0});
    step->after = STRINGS("patch");
    step_add_inputs(plan, step, probes_fields, probes);
    step_add_input(plan, step, "llvm", config->llvm);
}
