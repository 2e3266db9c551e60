/* The steps after the last stage: compare, tests, verdict, install and verify. */
#include "plan/plan.h"

#include "base/data.h"
#include "base/digest.h"
#include "host/gpu/support.h"
#include "model/plan_file.h"
#include "model/quirks.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

/* Of CPU time, on average over the default preset's suites. */
#define SECONDS_PER_TEST 0.07

static const struct node *component_named(const char *name)
{
    return node_get(data_yaml("stages/components.yaml"), name);
}

static struct test_run test_run_of(const struct plan *plan, const struct config *config,
                                   const char *name)
{
    const struct node *component = component_named(name);
    const char *stage = plan_last_stage(plan)->folder, *pinned = node_text(component, "pinned");
    bool nested = config->monorepo && strings_have(config->runtimes, name),
         on_nvidia = text_equal(name, gpu_tests_component(config->llvm)) &&
                     config_offloads_to(config, VENDOR_NVIDIA);
    return (struct test_run){
        .component = name,
        .folder = nested ? path_join(stage, "runtimes/runtimes-bins") : stage,
        .target = node_text(component, "check"),
        .suites = node_words(component, "suites"),
        .timeout = recipe_number(config->recipe, OPT_TEST_TIMEOUT),
        .time_limit = recipe_number(config->recipe, OPT_TEST_TIME_LIMIT),
        .cuda_path = on_nvidia ? config->toolkits[VENDOR_NVIDIA] : NULL,
        .driver_config = pinned && plan_last_stage(plan)->gcc_folder
                             ? text_format("%s/bin/%s.cfg", stage, pinned)
                             : NULL,
    };
}

/* A limit for "openmp" would match nothing, and go unnoticed for hours. */
static void check_limits(const struct config *config, struct pairs limits, struct diag *diag)
{
    struct strings names = pairs_names(limits);
    LIST_EACH (name, names) {
        struct strings suites = node_words(component_named(*name), "suites");
        if (suites.count && !text_equal(text_lower(suites.items[0]), *name)) {
            diag_error(diag, recipe_place(config->recipe, OPT_MAX_FAILED),
                       "max_failed goes by lit's names for suites, and '%s' is not one", *name);
            diag_remedy(diag, "write %s", suites.items[0]);
        }
        const char *pattern = node_text(component_named(*name), "suites_like");
        if (pattern) {
            diag_warning(diag, recipe_place(config->recipe, OPT_MAX_FAILED),
                         "the limit for '%s' will match nothing: max_failed goes by lit's names "
                         "for suites",
                         *name);
            diag_remedy(diag, "write a pattern, such as '%s'", pattern);
        }
    }
}

void criteria_from_recipe(struct criteria *criteria, const struct recipe *recipe)
{
    struct strings limits = recipe_list(recipe, OPT_MAX_FAILED);
    LIST_EACH (limit, limits) {
        const char *equals = strrchr(*limit, '=');
        pairs_put(&criteria->max_failed, text_slice(*limit, (size_t)(equals - *limit)), equals + 1);
    }
    if (recipe_place(recipe, OPT_KNOWN))
        criteria->known = recipe_list(recipe, OPT_KNOWN);
    if (recipe_place(recipe, OPT_IGNORE))
        criteria->ignore = recipe_list(recipe, OPT_IGNORE);
    if (recipe_place(recipe, OPT_IGNORE_TIMEOUTS))
        criteria->ignore_timeouts = recipe_switch(recipe, OPT_IGNORE_TIMEOUTS);
    if (recipe_place(recipe, OPT_BASELINE))
        criteria->baseline = recipe_text(recipe, OPT_BASELINE);
}

static const char *add_test(struct plan *plan, const char *component, const char *built)
{
    struct step *step =
        plan_add_step(plan, STEP_TEST, text_format("test.%s", component), STRINGS(built));
    const char *tests = node_text(component_named(component), "tests");
    step->component = component;
    step->outputs = STRINGS(plan_test_results(plan, component));
    step->go_on = true;
    step->seconds = tests ? strtod(tests, NULL) * SECONDS_PER_TEST : step->seconds;
    step_add_inputs(plan, step, test_run_fields, plan_test_run(plan, component));
    return step->id;
}

static void add_verdict(struct plan *plan, const struct config *config, const char *built)
{
    const struct criteria *criteria = &plan->criteria;
    struct strings needs = STRINGS(built), watched = STRINGS(criteria->baseline);
    strings_add_all(&watched, criteria->known);
    LIST_EACH (component, plan->tests) {
        strings_add(&needs, add_test(plan, *component, built));
        strings_add(&watched, plan_test_results(plan, *component));
    }
    struct step *step = plan_add_step(plan, STEP_VERDICT, "verdict", needs);
    step->after = STRINGS(config_compares(config) ? "compare" : NULL);
    step->watch = watched;
    step->outputs =
        STRINGS(path_join(plan->work, RESULTS_FILE), path_join(plan->work, VERDICT_FILE));
    step->go_on = recipe_switch(config->recipe, OPT_INSTALL_ANYWAY);
    step_add_inputs(plan, step, criteria_fields, criteria);
    step_add_input(plan, step, "the commit",
                   plan->sources.commit ? plan->sources.commit : plan->sources.head);
    step_add_input(plan, step, "tests", strings_join(plan->tests, " "));
    step_add_input(plan, step, "llboot's known failures", data_text(criteria->shipped_known));
}

static struct strings toolkit_modules(const struct config *config)
{
    struct strings modules = {0};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        const char *named = recipe_text(config->recipe, vendor == VENDOR_NVIDIA ? OPT_CUDA_MODULE
                                                                                : OPT_ROCM_MODULE);
        bool is_used = config->gpus[vendor].count &&
                       text_equal(config->toolkits[vendor], config->host->toolkits[vendor]);
        const char *module = named ? named : is_used ? config->host->toolkit_modules[vendor] : NULL;
        if (module && !text_equal(module, "none"))
            strings_add(&modules, module);
    }
    return modules;
}

static struct installation installation_of(const struct config *config)
{
    const struct host *host = config->host;
    const char *module = recipe_text(config->recipe, OPT_GCC_MODULE);
    return (struct installation){
        .cmake = host->cmake.path,
        .python = host->python.path,
        .host_cc = host->cc.path,
        .host_cxx = host->cxx.path,
        .host_version = host->cc.version,
        .clang_root = config->monorepo ? NULL : host->clang_root,
        .gcc_folder = config_is_on(config, OPT_STANDALONE) ? NULL : host->gcc_folder,
        .gcc_libraries = config_is_on(config, OPT_FULL_LLVM) ? NULL : host->gcc_libraries,
        .gcc_module = text_equal(module, "none")                       ? NULL
                      : module || config_is_on(config, OPT_STANDALONE) ? module
                                                                       : host->gcc_module,
        .sysroot = recipe_text(config->recipe, OPT_SYSROOT),
        .loader = config->loader,
        .cuda_path = config->gpus[VENDOR_NVIDIA].count ? config->toolkits[VENDOR_NVIDIA] : NULL,
        .rocm_path = config->gpus[VENDOR_AMD].count ? config->toolkits[VENDOR_AMD] : NULL,
        .toolkit_modules = toolkit_modules(config),
        .device_architectures = config_device_architectures(config),
        .batch = recipe_text(config->recipe, OPT_BATCH),
        .pch = recipe_switch(config->recipe, OPT_PCH),
        .glibc = recipe_text(config->recipe, OPT_GLIBC),
        .distribution = config->distribution,
        .strip = config_is_on(config, OPT_STRIP),
    };
}

/* The manifest names the source and the patches, so here their names are inputs too. */
static void add_install(struct plan *plan, struct strings needs)
{
    struct step *step = plan_add_step(plan, STEP_INSTALL, "install", needs);
    struct strings origin = STRINGS(
        plan->sources.folder, plan->sources.commit ? plan->sources.commit : plan->sources.head);
    LIST_EACH (archive, plan->sources.origins)
        strings_add_all(&origin, STRINGS(archive->location, strings_join(archive->sha256, " ")));
    LIST_EACH (patch, plan->sources.patches)
        strings_add_all(&origin, STRINGS(patch->name, digest_short(patch->text)));
    step_add_input(plan, step, "where the source is from", strings_join(origin, "\n"));
    step_add_input(plan, step, "prefix", plan->prefix);
    step_add_input(plan, step, "its name", plan->variant);
    step_add_input(plan, step, "python_files",
                   strings_have(plan->switches, "python_files") ? "on" : NULL);
    step_add_input(plan, step, "the GPUs",
                   text_format("%s %s", strings_join(plan->gpus.nvptx, " "),
                               strings_join(plan->gpus.amdgpu, " ")));
    step_add_inputs(plan, step, installation_fields, &plan->installation);

    step = plan_add_step(plan, STEP_VERIFY, "verify", STRINGS("install"));
    struct strings drivers = STRINGS("clang", "clang++", "flang");
    LIST_EACH (driver, drivers)
        strings_add_all(&step->watch,
                        STRINGS(text_format("%s/bin/%s.cfg", plan->prefix, *driver),
                                text_format("%s/" SITE_FOLDER "/%s.cfg", plan->prefix, *driver)));
}

void plan_add_checks(struct plan *plan, const struct config *config, const char *built,
                     struct diag *diag)
{
    struct strings before_install = STRINGS(built, "verdict");
    if (config_compares(config)) {
        step_add_input(plan, plan_add_step(plan, STEP_COMPARE, "compare", STRINGS(built)),
                       "compare", plan->compare);
        strings_add(&before_install, "compare");
    }
    LIST_EACH (name, config->components) {
        bool built_alone = strings_have(config->runtimes, *name) ||
                           strings_have(config->projects, *name) || text_equal(*name, "llvm");
        if (built_alone && node_get(component_named(*name), "check"))
            *LIST_ADD(plan->test_runs) = test_run_of(plan, config, *name);
    }
    criteria_from_recipe(&plan->criteria, config->recipe);
    plan->criteria.shipped_known = llvm_data_name(version_major(config->llvm), "known.txt");
    check_limits(config, plan->criteria.max_failed, diag);
    add_verdict(plan, config, built);
    plan->installation = installation_of(config);
    if (recipe_switch(config->recipe, OPT_INSTALL))
        add_install(plan, before_install);
}
