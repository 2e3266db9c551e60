/* The steps that build the stages. */
#include "plan/plan.h"

#include "base/data.h"
#include "model/quirks.h"
#include "os/path.h"

/* The steps of one stage, which run one after another since they share its folder. */
struct chain {
    struct plan *plan;
    const struct config *config;
    const struct stage *stage;
    const char *needed; /* the latest one whose result later ones use */
    const char *latest;
};

static struct step *add(struct chain *chain, enum step_kind kind, const char *name)
{
    const char *id = text_format("%s.%s", chain->stage->name, name ? name : step_kinds[kind].name);
    struct step *step = plan_add_step(chain->plan, kind, id, STRINGS(chain->needed));
    step->stage = chain->stage->name;
    if (!text_equal(chain->latest, chain->needed))
        step->after = STRINGS(chain->latest);
    chain->needed = chain->latest = id;
    return step;
}

/* For a step that no other needs. */
static void leave_aside(struct chain *chain, const struct step *step)
{
    chain->needed = step->needs.items[0];
}

static struct step *add_ninja(struct chain *chain, enum step_kind kind, const char *name,
                              struct strings targets)
{
    struct step *step = add(chain, kind, name);
    step->argv = STRINGS(chain->plan->ninja, "-C", chain->stage->folder);
    strings_add_all(&step->argv, targets);
    step_add_input(chain->plan, step, "its targets", strings_join(targets, "\n"));
    strings_add(&step->argv, "-j"); /* plan_tune() adds the number */
    return step;
}

/* Each CMake variable is an input of its own, so that a change can be named. */
static void add_cmake_inputs(const struct chain *chain, struct step *step)
{
    step_add_input(chain->plan, step, "cmake", chain->config->host->cmake.path);
    LIST_EACH (variable, chain->stage->cmake)
        step_add_input(chain->plan, step, variable->name, variable->value);
    if (chain->stage->pruned)
        step_add_input(chain->plan, step, "the files that are left out",
                       llvm_pruned_table(chain->config->llvm));
}

static void add_prepare(struct chain *chain)
{
    const struct stage *stage = chain->stage;
    struct step *step = add(chain, STEP_PREPARE, NULL);
    add_cmake_inputs(chain, step);
    step_add_input(chain->plan, step, "the host's GCC", stage->gcc_folder);
    step_add_input(chain->plan, step, "sysroot", stage->sysroot);
    step_add_input(chain->plan, step, "the launcher's techniques", stage->hidden_inputs);
    step->outputs = STRINGS(stage->folder);
}

static void add_configure(struct chain *chain, struct strings needs)
{
    const struct config *config = chain->config;
    const struct stage *stage = chain->stage;
    struct step *step = add(chain, STEP_CONFIGURE, NULL);
    strings_add_all(&step->needs, needs);
    step->argv = STRINGS(config->host->cmake.path, "-G", "Ninja", "-S",
                         path_join(config->tree, config->monorepo ? "llvm" : "runtimes"), "-B",
                         stage->folder);
    LIST_EACH (variable, stage->cmake)
        strings_add(&step->argv, text_format("-D%s=%s", variable->name, variable->value));
    add_cmake_inputs(chain, step);
    step_add_input(chain->plan, step, "llboot's hook", data_text("stages/hook.cmake"));
    step->outputs = STRINGS(path_join(stage->folder, "build.ninja"),
                            path_join(stage->folder, "CMakeCache.txt"));
}

/* No step needs it, since the stage's objects are the same without. `auto` leaves it out where
 * compare would not catch a fault of BOLT's. */
static void add_boost(struct chain *chain)
{
    const struct config *config = chain->config;
    const char *boost = recipe_text(config->recipe, OPT_BOOST);
    bool safe = config_compares(config) && text_equal(config->host->machine, "x86_64");
    if (!chain->stage->previous ||
        !(text_equal(boost, "always") || (safe && text_equal(boost, "auto"))))
        return;
    struct step *step = add(chain, STEP_BOOST, NULL);
    step_add_input(chain->plan, step, "boost", boost);
    if (chain->stage->final && config->ninja_targets.count)
        step_add_input(chain->plan, step, "its targets", strings_join(config->ninja_targets, "\n"));
    leave_aside(chain, step);
    /* The launcher takes the boosted clang as soon as it is there. */
    if (text_equal(boost, "auto"))
        chain->latest = chain->needed;
}

/* What the last stage does before it builds everything. */
static void add_final_steps(struct chain *chain)
{
    const struct config *config = chain->config;
    if (config->ninja_targets.count)
        leave_aside(chain, add_ninja(chain, STEP_TARGET, NULL, config->ninja_targets));
    if (config_optimizes(config, "pgo"))
        add(chain, STEP_FIT, NULL);

    /* It comes before the runtimes, which a changed clang would have to build again. */
    if (config_optimizes(config, "bolt")) {
        add_ninja(chain, STEP_TARGET, "clang", STRINGS("clang"))->outputs =
            STRINGS(path_join(chain->stage->folder, "bin/clang"));
        add(chain, STEP_BOLT, NULL)->watch = STRINGS(config->train);
    }

    /* Nothing in LLVM's CMake makes the other runtimes wait for the C++ library that they use. */
    if (config_is_on(config, OPT_FULL_LLVM))
        add_ninja(chain, STEP_TARGET, "libcxx", STRINGS("unwind", "cxx"));
}

/* `builder` is the last step of the stage before, and `profile` may be NULL too. Returns the id of
 * this stage's last step. */
static const char *add_stage(struct plan *plan, const struct config *config, struct stage stage,
                             const char *builder, const char *profile)
{
    *LIST_ADD(plan->stages) = stage;
    struct chain chain = {plan, config, &stage, .latest = builder ? builder : "patch"};
    add_prepare(&chain);
    if (stage.final && stage.number > 1 && plan_step_of(plan, STEP_PROBE, NULL))
        strings_add(&plan_step(plan, chain.latest)->after, "probe");
    add_configure(&chain,
                  config->incremental ? (struct strings){0} : STRINGS("patch", builder, profile));
    if (stage.pch)
        add(&chain, STEP_HEADERS, NULL);
    if (stage.number == 1)
        plan_add_probe(plan, config);
    add_boost(&chain);
    if (stage.final)
        add_final_steps(&chain);
    struct step *build = add_ninja(&chain, STEP_BUILD, NULL, stage.targets);
    if (strings_have(stage.projects, "clang"))
        build->outputs = STRINGS(path_join(stage.folder, "bin/clang"));
    return build->id;
}

static const char *add_profile(struct plan *plan, const struct config *config, const char *builder)
{
    const struct optimization *optimization = &plan->optimization;
    const char *trained =
        optimization->profile
            ? NULL
            : add_stage(plan, config, stage_plan_instrumented(config), builder, NULL);
    struct step *step = plan_add_step(plan, STEP_PROFILE, "profile", STRINGS(trained));
    step->stage = trained ? plan_step(plan, trained)->stage : NULL;
    step->watch = STRINGS(trained ? optimization->train : optimization->profile);
    step->outputs = STRINGS(path_join(plan->work, PROFILE_PATH));
    step_add_input(plan, step, "traits", strings_join(optimization->profile_traits, " "));
    return step->id;
}

const char *plan_add_stages(struct plan *plan, const struct config *config)
{
    const char *built = NULL, *profile = NULL;
    for (int number = 1; number <= config->stages; number++) {
        /* Stage 2 gets the profile too, since it compiles the largest stage. */
        if (number == 2 && config_optimizes(config, "pgo"))
            profile = add_profile(plan, config, built);
        built = add_stage(plan, config, stage_plan(config, number), built, profile);
    }
    return built;
}
