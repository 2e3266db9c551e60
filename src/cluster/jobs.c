#include "cluster/jobs.h"

#include "base/units.h"
#include "cluster/slurm.h"
#include "gpu/support.h"
#include "os/path.h"
#include "plan/plan.h"
#include "report/build.h"

#include <sys/param.h>

enum { WARNING_SECONDS = 60, SHORTEST_SECONDS = 120, FEW_CORES = 4 };

enum need { NEED_NODE, NEED_NODES, NEED_LITTLE, NEED_GPU };

static void add_if_set(struct strings *argv, const char *flag, const char *value)
{
    if (value)
        strings_add(argv, text_format("%s=%s", flag, value));
}

static struct strings resources_for(const struct recipe *recipe, enum need need)
{
    bool little = need == NEED_LITTLE || need == NEED_GPU;
    long long cores = recipe_number(recipe, OPT_JOBS), memory = recipe_number(recipe, OPT_MEMORY),
              nodes = need == NEED_NODES ? recipe_number(recipe, OPT_SLURM_NODES) : 1;
    if (little)
        cores = cores ? MIN(cores, FEW_CORES) : FEW_CORES;
    /* A build keeps to nine tenths of what it is given. */
    memory = memory && !little ? memory * 10 / 9 : cores * 2 * GIB;
    return STRINGS(text_format("--nodes=%lld", nodes), "--ntasks-per-node=1",
                   cores ? text_format("--cpus-per-task=%lld", cores) : "--exclusive",
                   text_format("--mem=%lldM", memory / MIB));
}

static struct strings sbatch_for(const struct config *config, const char *name, enum need need,
                                 long long array)
{
    const struct recipe *recipe = config->recipe;
    struct strings argv =
        STRINGS(text_format("--job-name=%s", slurm_job_name(config->work, name)),
                text_format("--chdir=%s", config->work),
                text_format("--output=logs/slurm-%s%s.log", name, array ? "-%a" : ""),
                "--open-mode=append", "--requeue", "--kill-on-invalid-dep=yes",
                text_format("--signal=B:USR1@%d", WARNING_SECONDS));
    strings_add_all(&argv, resources_for(recipe, need));
    if (array)
        strings_add(&argv, text_format("--array=0-%lld", array - 1));
    if (need == NEED_NODES && recipe_number(recipe, OPT_SLURM_NODES) > 1)
        strings_add(&argv, "--no-kill");
    if (recipe_number(recipe, OPT_SLURM_TIME))
        strings_add(&argv, text_format("--time=%lld", recipe_number(recipe, OPT_SLURM_TIME) / 60));
    add_if_set(&argv, "--account", recipe_text(recipe, OPT_SLURM_ACCOUNT));
    add_if_set(
        &argv, "--partition",
        recipe_text(recipe, need == NEED_GPU ? OPT_SLURM_GPU_PARTITION : OPT_SLURM_PARTITION));
    strings_add_all(&argv, recipe_list(recipe, OPT_SLURM_ARGS));
    if (need == NEED_GPU)
        strings_add_all(&argv, recipe_list(recipe, OPT_SLURM_GPU_ARGS));
    /* exec, so that Slurm's warning reaches llboot and not a shell. */
    strings_add(&argv, text_format("--wrap=exec %s",
                                   shell_command(STRINGS(path_join(config->work, SELF_PATH), "job",
                                                         name, "--work", config->work))));
    return argv;
}

struct graph {
    json_object *plan, *jobs;
    const struct config *config;
    const char *built; /* the latest job without which no later one can work */
};

static json_object *add_job(struct graph *graph, const char *name, enum need need, long long array)
{
    json_object *job = json_append_object(graph->jobs), *after = json_put_object(job, "after");
    json_put_text(job, "name", name);
    if (graph->built)
        json_put_text(after, graph->built, "afterok");
    json_put_int(job, "array", array);
    json_put_strings(job, "sbatch", sbatch_for(graph->config, name, need, array));
    return job;
}

static void add_stages(struct graph *graph)
{
    for (int number = 1; number <= graph->config->stages; number++) {
        const char *name = text_format("stage%d", number);
        bool compares = number == graph->config->stages && plan_step(graph->plan, "compare");
        json_put_text(add_job(graph, name, NEED_NODES, 0), "until",
                      compares ? "compare" : text_format("%s.build", name));
        graph->built = name;
    }
}

/* Returns the names of the jobs that run tests. */
static struct strings add_tests(struct graph *graph, bool has_gpus)
{
    const struct config *config = graph->config;
    struct strings on_cpus = {0}, on_gpus = {0}, names = {0};
    LIST_EACH (component, config->tests) {
        bool offloads = text_equal(*component, gpu_tests_component(config->llvm));
        strings_add(has_gpus && offloads ? &on_gpus : &on_cpus, *component);
    }
    if (config->tests.count) {
        json_put_strings(add_job(graph, "suites", NEED_NODE, 0), "prepare", config->tests);
        graph->built = "suites";
    }
    if (on_cpus.count) {
        long long array = recipe_number(config->recipe, OPT_SLURM_TEST_JOBS);
        json_put_strings(add_job(graph, "tests", NEED_NODE, array), "test", on_cpus);
        strings_add(&names, "tests");
    }
    if (on_gpus.count) {
        json_put_strings(add_job(graph, "gpu-tests", NEED_GPU, 0), "test", on_gpus);
        strings_add(&names, "gpu-tests");
    }
    return names;
}

static void add_ending(struct graph *graph, struct strings tests, bool has_gpus)
{
    bool installs = plan_step(graph->plan, "verify");
    json_object *verdict = add_job(graph, "verdict", NEED_LITTLE, 0);
    json_put_text(verdict, "until", installs && !has_gpus ? "verify" : "verdict");
    LIST_EACH (name, tests) /* a lost job must lead to a verdict that says so */
        json_put_text(json_get(verdict, "after"), *name, "afterany");
    if (!installs || !has_gpus)
        return;
    json_object *install = add_job(graph, "install", NEED_GPU, 0);
    json_put_text(install, "until", "verify");
    json_put_text(json_get(install, "after"), "verdict",
                  config_is_on(graph->config, OPT_INSTALL_ANYWAY) ? "afterany" : "afterok");
}

static bool check_recipe(const struct recipe *recipe, struct diag *diag)
{
    long long seconds = recipe_number(recipe, OPT_SLURM_TIME);
    if (seconds && seconds < SHORTEST_SECONDS) {
        diag_error(diag, recipe_place(recipe, OPT_SLURM_TIME),
                   "a job of %s would have to stop as soon as it starts",
                   duration_text((double)seconds));
        diag_remedy(diag, "give it 2m or more");
    }
    if (text_equal(recipe_text(recipe, OPT_CPU), "native")) {
        diag_error(diag, recipe_place(recipe, OPT_CPU),
                   "'native' would mean the CPU of whichever node a job gets");
        diag_remedy(diag, "name the CPU, as in --cpu znver3");
    }
    return !diag->failed;
}

static void check_gpu_tests(json_object *plan, const struct config *config, struct diag *diag)
{
    json_object *cmake =
        json_get(json_at(json_get(plan, "stages"), (size_t)config->stages - 1), "cmake");
    if (!config->tests.count || json_get(cmake, "LIBOMPTARGET_FORCE_NVIDIA_TESTS") ||
        json_get(cmake, "LIBOMPTARGET_FORCE_AMDGPU_TESTS"))
        return;
    diag_error(diag, recipe_place(config->recipe, OPT_SLURM_GPU_PARTITION),
               "GPUs of two makers are listed, and nothing says which this partition has");
    diag_remedy(diag, "add --cmake LIBOMPTARGET_FORCE_NVIDIA_TESTS=ON, or the same with AMDGPU");
}

bool jobs_add_to_plan(json_object *plan, const struct config *config, struct diag *diag)
{
    bool has_gpus = recipe_text(config->recipe, OPT_SLURM_GPU_PARTITION);
    if (has_gpus)
        check_gpu_tests(plan, config, diag);
    if (!check_recipe(config->recipe, diag))
        return false;
    struct graph graph = {plan, json_put_array(plan, "slurm"), config};
    add_stages(&graph);
    add_ending(&graph, add_tests(&graph, has_gpus), has_gpus);
    return true;
}

static struct strings steps_of(json_object *job)
{
    struct strings steps = STRINGS(json_text(job, "until")),
                   components = json_strings(job, json_get(job, "test") ? "test" : "prepare");
    LIST_EACH (component, components)
        strings_add(&steps, text_format("test.%s", *component));
    return steps;
}

json_object *jobs_unfinished(json_object *plan)
{
    json_object *left = json_new_array(), *status = build_status(plan, &(struct diag){0});
    JSON_EACH (job, json_get(plan, "slurm")) {
        struct strings steps = steps_of(job);
        /* No test and no verdict may count as done while a stage is not. */
        bool finished = !json_count(left) || json_get(job, "test");
        LIST_EACH (step, steps)
            finished &= build_step_is_done(status, *step);
        if (!finished)
            json_object_array_add(left, json_object_get(job));
    }
    return left;
}
