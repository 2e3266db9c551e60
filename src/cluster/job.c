#include "cluster/job.h"

#include "base/units.h"
#include "cluster/crew.h"
#include "cluster/slurm.h"
#include "lit/spread.h"
#include "os/file.h"
#include "os/path.h"
#include "os/store.h"
#include "plan/plan.h"
#include "report/build.h"
#include "run/busy.h"
#include "run/journal.h"
#include "run/lock.h"
#include "run/supervise.h"
#include "run/workdir.h"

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

static struct lit lit_of(json_object *plan, const char *component)
{
    struct lit lit = lit_for(plan, json_get(json_get(plan, "test_runs"), component));
    lit.say = say;
    lit.count = count_nothing;
    return lit;
}

static enum exit_code prepare_tests(json_object *plan, struct strings components, struct diag *diag)
{
    json_object *status = build_status(plan, diag);
    LIST_EACH (component, components) {
        struct lit lit = lit_of(plan, *component);
        bool tested = build_step_is_done(status, text_format("test.%s", *component));
        if (!(tested ? spread_forget(&lit, diag) : spread_prepare(&lit, diag)))
            return EXIT_JOB_FAILED;
    }
    return EXIT_OK;
}

static enum exit_code run_tests(json_object *plan, json_object *job, struct diag *diag)
{
    struct hand hand = {.jobs = 1};
    if (json_int(job, "array"))
        hand = (struct hand){(size_t)resources_slurm_number("SLURM_ARRAY_TASK_ID"),
                             (size_t)json_int(job, "array")};
    struct strings components = json_strings(job, "test");
    bool whole = true;
    LIST_EACH (component, components) {
        struct lit lit = lit_of(plan, *component);
        whole &= supervise_stop_signal() || spread_run(&lit, &hand, diag);
    }
    return whole ? EXIT_OK : EXIT_CHECK_FAILED;
}

static enum exit_code do_job(json_object *plan, json_object *job, struct diag *diag)
{
    busy_begin(json_text(plan, "work"));
    if (json_get(job, "test"))
        return run_tests(plan, job, diag);
    enum exit_code code = workdir_claim(json_text(plan, "work"), diag);
    if (code != EXIT_OK)
        return code;
    if (json_get(job, "until"))
        return crew_run_plan(plan, &(struct run_request){.until = json_text(job, "until")}, diag);
    return workdir_equip(plan, diag) ? prepare_tests(plan, json_strings(job, "prepare"), diag)
                                     : EXIT_JOB_FAILED;
}

/* It changes with every piece of work that is kept. */
static long long finished_work(const char *work)
{
    struct journal journal;
    journal_read(&journal, work, &(struct diag){0});
    long long sum = (long long)path_glob(work, "{tests/*/slices-*/*.json,compare/same/*}").count;
    JSON_EACH (record, journal.records)
        sum += text_equal(json_text(record, "state"), "done");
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
        return EXIT_JOB_FAILED;
    }
    say("llboot: the time limit is near, so this job goes back into the queue");
    return slurm_requeue(diag) ? EXIT_OK : EXIT_JOB_FAILED;
}

enum exit_code job_main(const char *work, const char *name, struct diag *diag)
{
    supervise_catch_signals();
    json_object *plan = store_read(path_join(work, SUBMITTED_FILE), "plan", diag);
    JSON_EACH (job, json_get(plan, "slurm")) {
        if (!text_equal(json_text(job, "name"), name))
            continue;
        struct resources share = config_share_of(resources_allocated(), 0, 0);
        plan_tune(plan, share, json_strings(plan, "workers"));
        json_put_text(plan, "job", name);
        json_put_bool(plan, "offline", true);
        json_put_bool(plan, "gather_tests", true);
        say(text_format("llboot: %s starts on %s, with %ld core%s and %s", name,
                        resources_node_name(), share.cores, plural((size_t)share.cores),
                        size_text(share.memory)));
        long long before = finished_work(work);
        enum exit_code code = do_job(plan, job, diag);
        return supervise_stop_signal() == SIGUSR1 ? requeue(finished_work(work) != before, diag)
                                                  : code;
    }
    if (plan)
        diag_error(diag, NULL, "no job named '%s' was submitted for %s", name, work);
    return EXIT_BAD_INPUT;
}
