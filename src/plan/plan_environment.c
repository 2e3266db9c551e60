/* The variables that the steps get. */
#include "plan/plan.h"

#include "base/digest.h"
#include "os/path.h"

#include <string.h>

static const char *name_of(const char *variable)
{
    return text_slice(variable, strcspn(variable, "="));
}

static void add_to_stage(struct stage *stage, const char *variable)
{
    strings_add_once(&stage->environment,
                     text_format("%s=%s", name_of(variable), digest_short(variable)));
}

/* In "stage1.configure.NAME=x" or "test.NAME=x", the first part is an id or the start of some. */
static bool hand_out(struct plan *plan, const char *variable)
{
    const char *dot = memrchr(variable, '.', strcspn(variable, "=")),
               *own = dot ? dot + 1 : variable,
               *scope = text_slice(variable, (size_t)(own - variable));
    bool used = false;
    LIST_EACH (step, plan->steps) {
        if (!text_starts(text_format("%s.", step->id), scope))
            continue;
        strings_add(&step->env, own);
        step_add_input(plan, step, text_format("$%s", name_of(own)), own);
        if (step_has(step, IN_STAGE))
            add_to_stage(plan_stage(plan, step->stage), own);
        used = true;
    }
    return used;
}

/* Loading the toolchain's own module changes nothing that it is built from. */
static const char *search_path(const struct config *config, const char *name)
{
    const char *value = pairs_get(config->host->variables, name);
    struct strings all = text_split(value ? value : "", ":"), others = {0};
    LIST_EACH (folder, all)
        if (!path_below(*folder, config->prefix))
            strings_add(&others, *folder);
    return others.count ? strings_join(others, ":") : NULL;
}

/* Ninja sees no variable, so a stage's first step is told of all that the stage's steps get. */
static void tell_stage(struct plan *plan, const struct config *config, struct stage *stage)
{
    const struct host *host = config->host;
    struct step *prepare = plan_step_of(plan, STEP_PREPARE, stage->name);
    struct strings kept = recipe_list(config->recipe, OPT_KEEP_ENV),
                   searched = STRINGS("CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH",
                                      host->needs_library_path ? "LD_LIBRARY_PATH" : NULL);
    LIST_EACH (name, searched)
        step_add_input(plan, prepare, text_format("$%s", *name), search_path(config, *name));
    LIST_EACH (name, kept)
        if (pairs_get(host->variables, *name))
            add_to_stage(stage, text_format("%s=%s", *name, pairs_get(host->variables, *name)));
    LIST_EACH (variable, stage->environment) {
        const char *name = text_format("$%s", name_of(*variable)),
                   *earlier = pairs_get(prepare->inputs, name);
        step_add_input(plan, prepare, name,
                       text_format("%s %s", earlier ? earlier : "", *variable));
    }
    step_add_input(plan, prepare, "the assembler", host->assembler);
    step_add_input(plan, prepare, "the linker", host->linker);
}

void plan_add_environment(struct plan *plan, const struct config *config, struct diag *diag)
{
    strings_add_all(&plan->keep_environment, recipe_list(config->recipe, OPT_KEEP_ENV));
    if (config->host->needs_library_path)
        strings_add_once(&plan->keep_environment, "LD_LIBRARY_PATH");
    struct strings variables = recipe_list(config->recipe, OPT_ENV);
    LIST_EACH (variable, variables) {
        if (hand_out(plan, *variable))
            continue;
        diag_error(diag, recipe_place(config->recipe, OPT_ENV),
                   "'%s' is for a step that this plan does not have", name_of(*variable));
        diag_remedy(diag, "`llboot plan` lists the steps");
    }
    LIST_EACH (stage, plan->stages)
        tell_stage(plan, config, stage);
}
