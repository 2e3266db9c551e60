#include "cluster/jobs.h"

#include "base/units.h"
#include "cluster/slurm.h"
#include "host/gpu/support.h"
#include "os/path.h"

#include "steps/executor.h"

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

/* sbatch refuses two flags of one kind, or takes the later. Each row is one of llboot's, and those
 * of a user that take its place. */
static const char *const rivals[][2] = {
    {"--mem", "--mem --mem-per-cpu --mem-per-gpu"},
    {"--mem=0M", "--oversubscribe -s --cpus-per-task -c --cpus-per-gpu --exclusive=none"},
    {"--exclusive", "--exclusive --oversubscribe -s --cpus-per-task -c --cpus-per-gpu"},
    {"--cpus-per-task", "--cpus-per-task -c --cpus-per-gpu"},
    {"--ntasks-per-node", "--ntasks-per-node --ntasks -n --ntasks-per-gpu"},
    {"--nodes", "--nodes -N"},
    {"--requeue", "--no-requeue"},
};

static bool is_flag(const char *word, const char *flag)
{
    const char *rest = text_after(word, flag);
    return rest && (!*rest || *rest == '=' || flag[1] != '-');
}

static bool is_replaced(const char *own, struct strings theirs)
{
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        struct strings flags = text_split(is_flag(own, rivals[i][0]) ? rivals[i][1] : "", " ");
        LIST_EACH (flag, flags)
            LIST_EACH (word, theirs)
                if (is_flag(*word, *flag))
                    return true;
    }
    return false;
}

/* FLAG=none only takes llboot's own away. */
static struct strings with_users_flags(struct strings own, struct strings theirs)
{
    struct strings all = {0};
    LIST_EACH (word, own)
        if (!is_replaced(*word, theirs))
            strings_add(&all, *word);
    LIST_EACH (word, theirs) {
        bool asks_for_none = false;
        for (size_t i = 0; i < COUNT_OF(rivals); i++)
            asks_for_none |= text_equal(*word, text_format("%s=none", rivals[i][0]));
        if (!asks_for_none)
            strings_add(&all, *word);
    }
    return all;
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
    argv = with_users_flags(argv, recipe_list(recipe, OPT_SLURM_ARGS));
    if (need == NEED_GPU)
        argv = with_users_flags(argv, recipe_list(recipe, OPT_SLURM_GPU_ARGS));
    /* exec, so that Slurm's warning reaches llboot and not a shell. */
    strings_add(&argv, text_format("--wrap=exec %s",
                                   shell_command(STRINGS(path_join(config->work, SELF_PATH), "job",
                                                         name, "--work", config->work))));
    return argv;
}

struct division {
    struct plan *plan;
    const struct config *config;
    const char *built; /* the latest job without which no later one can work */
};

static struct slurm_job *add_job(struct division *division, const char *name, enum need need,
                                 long long array)
{
    struct slurm_job *job = LIST_ADD(division->plan->slurm);
    *job = (struct slurm_job){name, .array = array,
                              .sbatch = sbatch_for(division->config, name, need, array)};
    if (division->built)
        pairs_put(&job->after, division->built, "afterok");
    return job;
}

/* A job ends with each stage, and takes along the other steps that compile. */
static void add_stages(struct division *division)
{
    const struct plan *plan = division->plan;
    LIST_EACH (step, plan->steps) {
        if (step->kind == STEP_BUILD && !plan_stage(plan, step->stage)->instrumented) {
            add_job(division, step->stage, NEED_NODES, 0)->until = step->id;
            division->built = step->stage;
        } else if (step->kind == STEP_COMPARE) {
            plan->slurm.items[plan->slurm.count - 1].until = step->id;
        }
    }
}

/* Returns the names of the jobs that run tests. */
static struct strings add_tests(struct division *division, bool has_gpus)
{
    const struct plan *plan = division->plan;
    struct strings all = {0}, on_cpus = {0}, on_gpus = {0}, names = {0};
    LIST_EACH (step, plan->steps) {
        if (step->kind != STEP_TEST)
            continue;
        bool offloads = text_equal(step->component, gpu_tests_component(plan->llvm_version));
        strings_add(has_gpus && offloads ? &on_gpus : &on_cpus, step->component);
        strings_add(&all, step->component);
    }
    if (all.count) {
        add_job(division, "suites", NEED_NODE, 0)->prepare = all;
        division->built = "suites";
    }
    if (on_cpus.count) {
        add_job(division, "tests", NEED_NODE,
                recipe_number(division->config->recipe, OPT_SLURM_TEST_JOBS))
            ->test = on_cpus;
        strings_add(&names, "tests");
    }
    if (on_gpus.count) {
        add_job(division, "gpu-tests", NEED_GPU, 0)->test = on_gpus;
        strings_add(&names, "gpu-tests");
    }
    return names;
}

static void add_ending(struct division *division, struct strings tests, bool has_gpus)
{
    const struct step *verdict = plan_step_of(division->plan, STEP_VERDICT, NULL),
                      *verify = plan_step_of(division->plan, STEP_VERIFY, NULL);
    struct slurm_job *job = add_job(division, "verdict", NEED_LITTLE, 0);
    job->until = (verify && !has_gpus ? verify : verdict)->id;
    LIST_EACH (name, tests) /* a lost job must lead to a verdict that says so */
        pairs_put(&job->after, *name, "afterany");
    if (!verify || !has_gpus)
        return;
    job = add_job(division, "install", NEED_GPU, 0);
    job->until = verify->id;
    pairs_put(&job->after, "verdict", verdict->go_on ? "afterany" : "afterok");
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

static void check_gpu_tests(struct plan *plan, const struct config *config, struct diag *diag)
{
    struct pairs cmake = plan_last_stage(plan)->cmake;
    if (!config->tests.count || pairs_get(cmake, "LIBOMPTARGET_FORCE_NVIDIA_TESTS") ||
        pairs_get(cmake, "LIBOMPTARGET_FORCE_AMDGPU_TESTS"))
        return;
    diag_error(diag, recipe_place(config->recipe, OPT_SLURM_GPU_PARTITION),
               "GPUs of two makers are listed, and nothing says which this partition has");
    diag_remedy(diag, "add --cmake LIBOMPTARGET_FORCE_NVIDIA_TESTS=ON, or the same with AMDGPU");
}

bool jobs_add_to_plan(struct plan *plan, const struct config *config, struct diag *diag)
{
    bool has_gpus = recipe_text(config->recipe, OPT_SLURM_GPU_PARTITION);
    if (has_gpus)
        check_gpu_tests(plan, config, diag);
    if (!check_recipe(config->recipe, diag))
        return false;
    struct division division = {plan, config};
    add_stages(&division);
    add_ending(&division, add_tests(&division, has_gpus), has_gpus);
    return true;
}

static bool is_finished(const struct plan *plan, const struct slurm_job *job, const char **reasons)
{
    LIST_EACH (step, plan->steps) {
        bool is_its = text_equal(step->id, job->until) ||
                      (step->component && (strings_have(job->test, step->component) ||
                                           strings_have(job->prepare, step->component)));
        if (is_its && (!reasons || reasons[step - plan->steps.items]))
            return false;
    }
    return true;
}

struct slurm_jobs jobs_unfinished(const struct plan *plan)
{
    struct slurm_jobs left = {0};
    const char **reasons = plan_standing(plan, &(struct journal){0}, &(struct diag){0});
    /* What follows an unfinished job is unfinished too, though another job's tests may be done. */
    LIST_EACH (job, plan->slurm)
        if ((left.count && !job->test.count) || !is_finished(plan, job, reasons))
            *LIST_ADD(left) = *job;
    return left;
}
