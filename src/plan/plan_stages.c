/* The steps that build the stages. */
#include "plan/plan.h"

#include "base/data.h"
#include "base/digest.h"
#include "optimize/profile.h"
#include "optimize/steps.h"
#include "os/path.h"

static struct strings configure_command(const struct config *config, const struct stage *stage)
{
    const char *top = path_join(config->tree, config->monorepo ? "llvm" : "runtimes");
    struct strings argv =
        STRINGS(config->host->cmake.path, "-G", "Ninja", "-S", top, "-B", stage->folder);
    struct strings names = json_keys(stage->cmake);
    LIST_EACH (name, names)
        strings_add(&argv, text_format("-D%s=%s", *name, json_text(stage->cmake, *name)));
    return argv;
}

static void describe_stage(json_object *entry, const struct stage *stage)
{
    if (!stage->instrumented)
        json_put_int(entry, "number", stage->number);
    json_put_text(entry, "folder", stage->folder);
    json_put_text(entry, "cc", stage->cc);
    json_put_text(entry, "cxx", stage->cxx);
    json_put_bool(entry, "by_gcc", stage->by_gcc);
    json_put_strings(entry, "projects", stage->projects);
    json_put_strings(entry, "runtimes", stage->runtimes);
    json_put_bool(entry, "batch", stage->batch);
    json_put_bool(entry, "pch", stage->pch);
    json_put(entry, "cmake", stage->cmake);
}

static json_object *add_ninja_step(json_object *plan, const struct config *config,
                                   const struct stage *stage, const char *id, const char *before,
                                   struct strings targets)
{
    struct strings argv = STRINGS(config->host->ninja.path, "-C", stage->folder);
    strings_add_all(&argv, targets);
    strings_add(&argv, "-j"); /* plan_tune() adds the number */
    json_object *step = plan_add_step(plan, id, STRINGS(before), argv);
    json_put_int(step, "tuning", 1);
    json_put_bool(step, "dry_run", true);
    return step;
}

/* One of the steps of optimize/steps.h, which works in `stage`. */
static json_object *add_optimize_step(json_object *plan, const struct config *config,
                                      const struct stage *stage, const char *id, const char *before)
{
    json_object *step = plan_add_step(plan, id, STRINGS(before), (struct strings){0}),
                *with = json_get(step, "with");
    json_put_text(with, "folder", stage->folder);
    json_put_text(with, "previous", stage_folder(config, stage->number - 1));
    json_put_text(with, "ninja", config->host->ninja.path);
    return step;
}

/* No step needs it, since the stage's objects are the same without. `auto` leaves it out where
 * compare would not catch a fault of BOLT's. */
static void add_boost_step(json_object *plan, const struct config *config,
                           const struct stage *stage, const char *before, struct strings targets)
{
    const char *boost = recipe_text(config->recipe, OPT_BOOST);
    bool always = text_equal(boost, "always"),
         safe = config_compares(config) && text_equal(config->host->machine, "x86_64");
    if (stage->number == 1 || !(always || (safe && text_equal(boost, "auto"))))
        return;
    json_object *step = add_optimize_step(
                    plan, config, stage, text_format("%s.boost", path_name(stage->folder)), before),
                *with = json_get(step, "with");
    json_put_bool(with, "always", always);
    json_put_strings(with, "targets", targets);
}

static json_object *add_training_step(json_object *plan, const struct config *config,
                                      const struct stage *stage, const char *id, const char *before)
{
    json_object *step = add_optimize_step(plan, config, stage, id, before);
    json_put_text(json_get(step, "with"), "train", config->train);
    json_put_strings(step, "watch", STRINGS(config->train));
    return step;
}

/* This and the following return the id of the last step that they add, or else `before`. */
static const char *add_configure_steps(json_object *plan, const struct config *config,
                                       const struct stage *stage, const char *before)
{
    const char *name = path_name(stage->folder);
    const char *prepare_id = text_format("%s.prepare", name),
               *last = text_format("%s.configure", name);
    struct strings configure = configure_command(config, stage);

    json_object *prepare =
        plan_add_step(plan, prepare_id, (struct strings){0}, (struct strings){0});
    json_put_text(prepare, "probe", "outside");
    json_object *with = json_get(prepare, "with");
    json_put_text(with, "folder", stage->folder);
    json_put_strings(with, "configure", configure);
    json_put_strings(with, "compilers", STRINGS(stage->cc, stage->cxx));
    json_put_text(with, "gcc_folder", config->monorepo ? config->host->gcc_folder : NULL);
    json_put_bool(with, "flang",
                  strings_have(stage->projects, "flang") && version_major(config->llvm) >= 19);
    if (recipe_text(config->recipe, OPT_SYSROOT))
        json_put_text(with, "sysroot", recipe_text(config->recipe, OPT_SYSROOT));
    json_put_strings(prepare, "outputs", STRINGS(stage->folder));

    json_object *step = plan_add_step(plan, last, STRINGS(before, prepare_id), configure);
    json_put_strings(step, "outputs",
                     STRINGS(path_join(stage->folder, "build.ninja"),
                             path_join(stage->folder, "CMakeCache.txt")));
    json_put_text(json_get(step, "with"), "llboot's hook",
                  digest_short(data_text("stages/hook.cmake")));

    if (stage->pch) {
        const char *id = text_format("%s.headers", name);
        json_put_text(json_get(plan_add_step(plan, id, STRINGS(last), (struct strings){0}), "with"),
                      "folder", stage->folder);
        last = id;
    }

    return last;
}

/* What the last stage does before it builds everything. */
static const char *add_final_steps(json_object *plan, const struct config *config,
                                   const struct stage *stage, const char *before)
{
    const char *name = path_name(stage->folder), *last = before;
    if (config->ninja_targets.count)
        add_ninja_step(plan, config, stage, text_format("%s.target", name), last,
                       config->ninja_targets);

    if (config_optimizes(config, "pgo")) {
        const char *id = text_format("%s.fit", name);
        json_put_text(json_get(add_optimize_step(plan, config, stage, id, last), "with"), "file",
                      recipe_text(config->recipe, OPT_PROFILE));
        last = id;
    }

    /* It comes before the runtimes, which a changed clang would have to build again. */
    if (config_optimizes(config, "bolt")) {
        const char *linked = text_format("%s.clang", name),
                   *clang = path_join(stage->folder, "bin/clang");
        json_put_strings(add_ninja_step(plan, config, stage, linked, last, STRINGS("clang")),
                         "outputs", STRINGS(clang));
        last = text_format("%s.bolt", name);
        json_put_strings(add_training_step(plan, config, stage, last, linked), "twins",
                         STRINGS(clang, path_join(config->work, BOLT_RESULT_PATH)));
    }

    /* Nothing in LLVM's CMake makes the other runtimes wait for the C++ library that they use. */
    if (config_is_on(config, OPT_FULL_LLVM)) {
        const char *id = text_format("%s.libcxx", name);
        add_ninja_step(plan, config, stage, id, last, STRINGS("unwind", "cxx"));
        last = id;
    }
    return last;
}

static const char *add_stage(json_object *plan, const struct config *config,
                             const struct stage *stage, const char *before)
{
    describe_stage(stage->instrumented ? json_put_object(plan, "instrumented_stage")
                                       : json_append_object(json_get(plan, "stages")),
                   stage);
    const char *id = text_format("%s.build", path_name(stage->folder)),
               *last = add_configure_steps(plan, config, stage, before);
    struct strings targets = stage->final ? STRINGS("all") : stage->tools;
    add_boost_step(plan, config, stage, last,
                   stage->final && config->ninja_targets.count ? config->ninja_targets : targets);
    if (stage->final)
        last = add_final_steps(plan, config, stage, last);
    json_object *step = add_ninja_step(plan, config, stage, id, last, targets);
    if (strings_have(stage->projects, "clang"))
        json_put_strings(step, "outputs", STRINGS(path_join(stage->folder, "bin/clang")));
    return id;
}

static const char *add_profile(json_object *plan, const struct config *config, const char *before)
{
    const char *file = recipe_text(config->recipe, OPT_PROFILE);
    json_object *step;
    if (file) {
        step = plan_add_step(plan, "profile", STRINGS(before), (struct strings){0});
        json_put_text(json_get(step, "with"), "file", file);
        json_put_strings(step, "watch", STRINGS(file));
    } else {
        struct stage stage = stage_plan_instrumented(config);
        step = add_training_step(plan, config, &stage, "profile",
                                 add_stage(plan, config, &stage, before));
        json_put_strings(json_get(step, "with"), "traits", config_profile_traits(config));
    }
    json_put_strings(step, "outputs", STRINGS(path_join(config->work, PROFILE_PATH)));
    return "profile";
}

const char *plan_add_stages(json_object *plan, const struct config *config, const char *before,
                            struct stage *last)
{
    for (int number = 1; number <= config->stages; number++) {
        /* Stage 2 gets the profile too, since it compiles the largest stage. */
        if (number == 2 && config_optimizes(config, "pgo"))
            before = add_profile(plan, config, before);
        *last = stage_plan(config, number);
        before = add_stage(plan, config, last, before);
    }
    return before;
}
