/* The steps after the last stage: compare, tests, verdict, install and verify. */
#include "plan/plan.h"

#include "base/data.h"
#include "base/digest.h"
#include "gpu/support.h"
#include "install/install.h"
#include "install/manifest.h"
#include "install/site.h"
#include "os/path.h"
#include "results/latest.h"
#include "results/policy.h"

static const struct node *component_named(const char *name)
{
    return node_get(data_yaml("stages/components.yaml"), name);
}

static void add_compare(json_object *plan, const struct config *config, const struct stage *last,
                        const char *built)
{
    json_object *step = plan_add_step(plan, "compare", STRINGS(built), (struct strings){0}),
                *with = json_get(step, "with");
    json_put_text(with, "folder", last->folder);
    json_put_text(with, "previous", stage_folder(config, last->number - 1));
    json_put_text(with, "ninja", config->host->ninja.path);
    json_put_text(with, "scope", recipe_text(config->recipe, OPT_COMPARE));
}

/* Every component that is built gets one, so that `llboot test` can run it later. */
static void describe_test_runs(json_object *plan, const struct config *config,
                               const struct stage *last, const char *built)
{
    json_object *runs = json_put_object(plan, "test_runs");
    LIST_EACH (name, config->components) {
        const struct node *component = component_named(*name);
        bool is_runtime = strings_have(config->runtimes, *name);
        bool built_alone =
            is_runtime || strings_have(config->projects, *name) || text_equal(*name, "llvm");
        if (!built_alone || !node_get(component, "check"))
            continue;
        json_object *run = json_put_object(runs, *name);
        json_put_text(run, "component", *name);
        json_put_text(run, "built_by", built);
        json_put_text(run, "folder",
                      is_runtime && config->monorepo
                          ? path_join(last->folder, "runtimes/runtimes-bins")
                          : last->folder);
        json_put_text(run, "ninja", config->host->ninja.path);
        json_put_text(run, "target", node_text(component, "check"));
        json_put_strings(run, "suites", node_words(component, "suites"));
        json_put_int(run, "timeout", recipe_number(config->recipe, OPT_TEST_TIMEOUT));
        json_put_int(run, "time_limit", recipe_number(config->recipe, OPT_TEST_TIME_LIMIT));
        if (text_equal(*name, gpu_tests_component(config->llvm)) &&
            config_offloads_to(config, VENDOR_NVIDIA) && config->toolkits[VENDOR_NVIDIA])
            json_put_text(run, "cuda_path", config->toolkits[VENDOR_NVIDIA]);
        const char *pinned = node_text(component, "pinned");
        if (pinned && config->monorepo && config->host->gcc_folder)
            json_put_text(run, "driver_config", text_format("%s/bin/%s.cfg", last->folder, pinned));
    }
}

/* A limit for "openmp" would match nothing, and go unnoticed for hours. */
static void check_limits(const struct config *config, json_object *limits, struct diag *diag)
{
    struct strings names = json_keys(limits);
    LIST_EACH (name, names) {
        struct strings suites = node_words(component_named(*name), "suites");
        if (suites.count && !suite_matches(suites.items[0], *name)) {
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

static void describe_policy(json_object *plan, const struct config *config, struct diag *diag)
{
    json_object *policy = json_put_object(plan, "policy");
    policy_describe(policy, config->recipe);
    json_put_text(policy, "shipped_known",
                  text_format("stages/known/%d.txt", version_major(config->llvm)));
    json_put(plan, "max_failed", json_get(policy, "max_failed"));
    check_limits(config, json_get(policy, "max_failed"), diag);
    /* A mistake in a list shows now. */
    policy_load(&(struct policy){0}, policy, config->work, diag);
    const char *baseline = json_text(policy, "baseline"),
               *real = baseline ? path_real(baseline) : NULL,
               *tests = path_real(path_join(config->work, "tests"));
    if (real && tests && path_below(real, tests)) {
        diag_error(diag, recipe_place(config->recipe, OPT_BASELINE),
                   "the tests would overwrite their own baseline, %s", baseline);
        diag_remedy(diag, "copy it elsewhere, or name %s/" RESULTS_FILE, config->work);
    }
}

static void add_tests(json_object *plan, const struct config *config, const char *built)
{
    struct strings ids = {0}, watched = json_strings(json_get(plan, "policy"), "known");
    LIST_EACH (name, config->tests) {
        const char *id = text_format("test.%s", *name), *results = plan_test_results(plan, *name);
        json_object *step = plan_add_step(plan, id, STRINGS(built), (struct strings){0});
        json_put(step, "with", json_get(json_get(plan, "test_runs"), *name));
        json_put_strings(step, "outputs", STRINGS(results));
        json_put_bool(step, "go_on", true);
        strings_add(&ids, id);
        strings_add(&watched, results);
    }
    if (!ids.count)
        strings_add(&ids, built);
    strings_add(&ids, "patch");
    json_object *step = plan_add_step(plan, "verdict", ids, (struct strings){0}),
                *with = json_get(step, "with");
    json_put(with, "policy", json_get(plan, "policy"));
    json_put_strings(with, "tests", config->tests);
    const char *shipped = data_text(json_text(json_get(plan, "policy"), "shipped_known"));
    json_put_text(with, "shipped_known", digest_short(shipped ? shipped : ""));
    const char *baseline = recipe_text(config->recipe, OPT_BASELINE);
    if (baseline && !latest_is_at(config->work, baseline))
        strings_add(&watched, baseline);
    json_put_strings(step, "watch", watched);
    json_put_strings(step, "outputs", STRINGS(path_join(config->work, RESULTS_FILE)));
    json_put_bool(step, "go_on", recipe_switch(config->recipe, OPT_INSTALL_ANYWAY));
}

static void add_install(json_object *plan, const struct config *config, const struct stage *last,
                        struct strings needs)
{
    const struct host *host = config->host;
    json_object *step = plan_add_step(plan, "install", needs, (struct strings){0}),
                *with = json_get(step, "with");
    json_put_text(with, "folder", last->folder);
    json_put_text(with, "prefix", config->prefix);
    json_put_text(with, "cmake", host->cmake.path);
    json_put_text(with, "ninja", host->ninja.path);
    json_put_text(with, "python", host->python.path);
    json_put_text(with, "sysroot", recipe_text(config->recipe, OPT_SYSROOT));
    json_put_text(with, "loader", config->loader);
    const char *module = recipe_text(config->recipe, OPT_GCC_MODULE);
    json_put_text(with, "gcc_module",
                  text_equal(module, "none") ? NULL
                  : module                   ? module
                                             : host->gcc_module);
    json_put_text(with, "host_cc", host->cc.path);
    json_put_text(with, "host_cxx", host->cxx.path);
    json_put_text(with, "host_version", host->cc.version);
    json_put_text(with, "clang_root", config->monorepo ? NULL : host->clang_root);
    json_put_text(with, "gcc_folder", host->gcc_folder);
    json_put_text(with, "gcc_libraries",
                  config_is_on(config, OPT_FULL_LLVM) ? NULL : host->gcc_libraries);
    json_put_text(with, "cuda_path",
                  config->gpus[VENDOR_NVIDIA].count ? config->toolkits[VENDOR_NVIDIA] : NULL);
    json_put_text(with, "rocm_path",
                  config->gpus[VENDOR_AMD].count ? config->toolkits[VENDOR_AMD] : NULL);
    json_put_strings(with, "device_architectures", config_device_architectures(config));
    json_put_text(with, "batch", recipe_text(config->recipe, OPT_BATCH));
    json_put_bool(with, "pch", recipe_switch(config->recipe, OPT_PCH));
    json_put_strings(
        step, "twins",
        STRINGS(path_join(config->prefix, MANIFEST_PATH), path_join(config->work, RECEIPT_FILE)));

    json_put_text(step, "probe", "prefix");

    step = plan_add_step(plan, "verify", STRINGS("install"), (struct strings){0});
    struct strings settings = {0};
    for (const struct site_file *file = site_files; file->name; file++)
        if (text_ends(file->name, ".cfg"))
            strings_add_all(&settings, STRINGS(path_join(config->prefix, file->generated),
                                               text_format("%s/" SITE_FOLDER "/%s", config->prefix,
                                                           file->name)));
    json_put_strings(step, "watch", settings);
    json_put_text(json_get(step, "with"), "prefix", config->prefix);
}

void plan_add_checks(json_object *plan, const struct config *config, const struct stage *last,
                     const char *built, struct diag *diag)
{
    struct strings before_install = STRINGS("verdict");
    if (config_compares(config)) {
        add_compare(plan, config, last, built);
        strings_add(&before_install, "compare");
    }
    describe_test_runs(plan, config, last, built);
    describe_policy(plan, config, diag);
    add_tests(plan, config, built);
    if (recipe_switch(config->recipe, OPT_INSTALL))
        add_install(plan, config, last, before_install);
}
