#include "cluster/job.h"

#include "base/units.h"
#include "cluster/allocation.h"
#include "cluster/slurm.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/test/shared.h"

#include "engine/busy.h"
#include "engine/journal.h"
#include "engine/lock.h"
#include "engine/workdir.h"
#include "os/supervise.h"
#include "plan/config.h"
#include "steps/executor.h"

#include <signal.h>

enum { MOST_RESTARTS = 200 };

static void say(const char *text)
{
    fprintf(stderr, "%s\n", text);
}

static void count_nothing(size_t done, size_t total)
{
    (void)done;
    (void)total;
}

static struct lit lit_of(const struct plan *plan, const char *component)
{
    struct lit lit = lit_for(plan, plan_test_run(plan, component));
    lit.say = say;
    lit.count = count_nothing;
    return lit;
}

static enum exit_code prepare_tests(const struct plan *plan, struct strings components,
                                    struct diag *diag)
{
    const char **reasons = plan_standing(plan, &(struct journal){0}, diag);
    LIST_EACH (step, plan->steps) {
        if (!step->component || !strings_have(components, step->component))
            continue;
        struct lit lit = lit_of(plan, step->component);
        if (!reasons || !(reasons[step - plan->steps.items] ? shared_prepare(&lit, diag)
                                                            : shared_forget(&lit, diag)))
            return EXIT_FAILED;
    }
    return EXIT_OK;
}

static enum exit_code run_tests(const struct plan *plan, const struct slurm_job *job,
                                struct diag *diag)
{
    struct share share = {.jobs = 1};
    if (job->array)
        share = (struct share){(size_t)resources_slurm_number("SLURM_ARRAY_TASK_ID"),
                               (size_t)job->array};
    struct strings components = job->test;
    bool whole = true;
    LIST_EACH (component, components) {
        struct lit lit = lit_of(plan, *component);
        whole &= supervise_stop_signal() || shared_run(&lit, &share, diag);
    }
    return whole ? EXIT_OK : EXIT_CHECK_FAILED;
}

static enum exit_code do_job(struct plan *plan, const struct slurm_job *job,
                             struct listener listener, struct diag *diag)
{
    busy_begin(plan->work);
    if (job->test.count)
        return run_tests(plan, job, diag);
    enum exit_code code = workdir_claim(plan->work, diag);
    if (code != EXIT_OK)
        return code;
    if (job->until)
        return allocation_run_plan(plan, (struct run_request){.until = plan_step(plan, job->until)},
                                   listener, diag);
    return workdir_equip(plan, diag) ? prepare_tests(plan, job->prepare, diag) : EXIT_FAILED;
}

/* It changes with every piece of work that is kept. */
static long long finished_work(const char *work)
{
    struct journal journal;
    journal_read(&journal, work, &(struct diag){0});
    long long sum = (long long)path_glob(work, "{tests/*/slices-*/*.json,compare/same/*}").count;
    LIST_EACH (entry, journal.entries)
        sum += entry->state == DONE;
    struct strings logs = path_glob(work, STAGE_FOLDERS "/{,runtimes/*-bins/}.ninja_log");
    LIST_EACH (log, logs)
        sum += file_size(*log);
    return sum;
}

static enum exit_code requeue(bool advanced, struct diag *diag)
{
    lock_release();
    *diag = (struct diag){0}; /* what the stop cut short is no error */
    if (!advanced || resources_slurm_number("SLURM_RESTART_COUNT") >= MOST_RESTARTS) {
        diag_error(diag, NULL, "this job finishes %s within its time limit, so it is not requeued",
                   advanced ? "too little" : "nothing");
        diag_remedy(diag, "raise --slurm-time, and submit again");
        return EXIT_FAILED;
    }
    say("llboot: the time limit is near, so this job goes back into the queue");
    return slurm_requeue(diag) ? EXIT_OK : EXIT_FAILED;
}

enum exit_code job_main(struct plan *plan, const char *name, struct listener listener,
                        struct diag *diag)
{
    supervise_catch_signals();
    LIST_EACH (job, plan->slurm) {
        if (!text_equal(job->name, name))
            continue;
        struct resources share = config_share_of(resources_allocated(), 0, 0);
        plan_tune(plan, share.cores, share.memory, plan->workers);
        plan->slurm_job = name;
        plan->offline = plan->gathers_tests = true;
        say(text_format("llboot: %s starts on %s, with %ld core%s and %s", name,
                        resources_node_name(), share.cores, plural((size_t)share.cores),
                        size_text(share.memory)));
        long long before = finished_work(plan->work);
        enum exit_code code = do_job(plan, job, listener, diag);
        return supervise_stop_signal() == SIGUSR1
                   ? requeue(finished_work(plan->work) != before, diag)
                   : code;
    }
    diag_error(diag, NULL, "no job named '%s' was submitted for %s", name, plan->work);
    return EXIT_BAD_INPUT;
}
