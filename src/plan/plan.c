#include "plan/plan.h"

#include "base/digest.h"
#include "host/gpu/table.h"
#include "model/plan_file.h"
#include "os/path.h"
#include "recipe/write.h"

#include <fnmatch.h>

struct step *plan_add_step(struct plan *plan, enum step_kind kind, const char *id,
                           struct strings needs)
{
    struct step *step = LIST_ADD(plan->steps);
    *step = (struct step){
        kind, id, .needs = needs, .seconds = step_kinds[kind].seconds,
        .argv = STRINGS(path_join(plan->work, SELF_PATH), "step", id, "--work", plan->work)};
    return step;
}

void step_add_input(const struct plan *plan, struct step *step, const char *name, const char *value)
{
    if (value)
        pairs_put(&step->inputs, name,
                  digest_short(text_replace(value, text_format("%s/", plan->work), "WORK/")));
}

void step_add_inputs(const struct plan *plan, struct step *step, const struct field *fields,
                     const void *settings)
{
    json_object *members = fields_write(json_new(), fields, settings);
    for (const struct field *field = fields; field->name; field++)
        step_add_input(plan, step, field->name, json_compact(json_get(members, field->name)));
}

static void add_source_steps(struct plan *plan)
{
    struct step *fetch = plan_add_step(plan, STEP_FETCH, "fetch", (struct strings){0});
    struct buffer origins = {0};
    LIST_EACH (origin, plan->sources.origins)
        buffer_add(&origins, json_compact(fields_write(json_new(), origin_fields, origin)));
    step_add_input(plan, fetch, "the archive", origins.data);
    step_add_input(plan, fetch, "llvm", origins.data ? plan->llvm_version : NULL);

    struct step *patch = plan_add_step(plan, STEP_PATCH, "patch", STRINGS("fetch"));
    step_add_input(plan, patch, "the commit",
                   plan->sources.commit ? plan->sources.commit : plan->sources.head);
    step_add_input(plan, patch, "ref", plan->sources.commit ? "" : NULL);
    LIST_EACH (one, plan->sources.patches) {
        const char *name = path_name(one->name);
        while (pairs_find(patch->inputs, name))
            name = text_format("another %s", name);
        pairs_put(&patch->inputs, name, digest_short(one->text));
    }
}

static void choose(struct choices *choices, const char *key, struct strings values)
{
    struct choice *same = NULL;
    LIST_EACH (choice, *choices)
        same = text_equal(choice->key, key) ? choice : same;
    *(same ? same : LIST_ADD(*choices)) = (struct choice){key, values};
}

/* With what the machine decided written out, so that another machine builds the same. */
static struct choices describe_recipe(const struct config *config)
{
    struct choices choices = recipe_describe(config->recipe);
    choose(&choices, options[OPT_LLVM].key, STRINGS(config->llvm));
    if (config->sources.commit)
        choose(&choices, options[OPT_REF].key, STRINGS(config->sources.commit));
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        choose(&choices, vendors[vendor].key,
               config->gpus[vendor].count ? config->gpus[vendor] : STRINGS("none"));
    return choices;
}

static struct pairs describe_fortran_offload(const struct config *config)
{
    struct pairs answers = {0};
    struct facts facts = {
        config->llvm, STRINGS(config_is_on(config, OPT_GPU_FORTRAN_RUNTIME) ? "runtime" : NULL)};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        LIST_EACH (name, config->gpus[vendor])
            if (config_has(config, "flang") && config_offloads_to(config, vendor))
                pairs_put(&answers, *name, forecast_text("Fortran", *name, facts));
    return answers;
}

static struct plan describe(const struct config *config)
{
    const struct recipe *recipe = config->recipe;
    return (struct plan){
        .llvm_version = config->llvm,
        .preset = recipe_text(recipe, OPT_PRESET),
        .triple = config->triple,
        .cpu = recipe_text(recipe, OPT_CPU),
        .variant = config->variant,
        .work = config->work,
        .prefix = config->prefix,
        .cache = config->cache,
        .source = config->tree,
        .ninja = config->host->ninja.path,
        .targets = config->targets,
        .components = config->components,
        .switches = config->switches,
        .tests = config->tests,
        .partial = config->ninja_targets,
        .gpus = {config->gpus[VENDOR_NVIDIA], config->gpus[VENDOR_AMD]},
        .fortran_offload = describe_fortran_offload(config),
        .recipe = describe_recipe(config),
        .sources = config->sources,
        .optimization = {config->optimize, recipe_text(recipe, OPT_PROFILE), config->train,
                         config_profile_traits(config),
                         text_equal(recipe_text(recipe, OPT_BOOST), "always")},
        .compare = recipe_text(recipe, OPT_COMPARE),
        .workers_from_slurm = config->workers_from_slurm,
        .offline = recipe_switch(recipe, OPT_OFFLINE),
        .ccache = config_is_on(config, OPT_CCACHE),
        .ccache_store = recipe_text(recipe, OPT_CCACHE_STORE),
        .replace = config->replace,
        .incremental = config->incremental,
        .store = config->store,
        .store_size = recipe_number(recipe, OPT_STORE_SIZE),
    };
}

/* Otherwise a misspelled stage would be dropped in silence. */
static void check_cmake_scopes(const struct config *config, struct diag *diag)
{
    struct strings variables = recipe_list(config->recipe, OPT_CMAKE);
    const char *valid = text_format("?(all.|stage[1-%d].)+([!.=])=*", config->stages);
    LIST_EACH (variable, variables) {
        if (fnmatch(valid, *variable, FNM_EXTMATCH) != 0) {
            diag_error(diag, recipe_place(config->recipe, OPT_CMAKE),
                       "'%s' is for a stage that this plan does not have", *variable);
            diag_remedy(diag,
                        "write NAME for the last stage, all.NAME, or stageN.NAME with N up to %d",
                        config->stages);
        }
    }
}

struct plan *plan_make(const struct config *config, struct diag *diag)
{
    struct plan *plan = NEW(struct plan);
    *plan = describe(config);
    add_source_steps(plan);
    plan_add_checks(plan, config, plan_add_stages(plan, config), diag);
    plan_tune(plan, config->jobs, config->memory, config->workers);
    plan_add_environment(plan, config, diag);
    check_cmake_scopes(config, diag);
    return diag->failed ? NULL : plan;
}
