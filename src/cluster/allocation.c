#include "cluster/allocation.h"

#include "base/units.h"
#include "cluster/worker.h"
#include "engine/workdir.h"
#include "os/family.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/resources.h"
#include "os/supervise.h"
#include "steps/executor.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { START_SECONDS = 60 };

static pid_t start(const char *work, long nodes, const char *log_path)
{
    const char *here = getenv("SLURMD_NODENAME");
    struct command command = {.argv = STRINGS("srun", text_format("--nodes=%ld", nodes),
                                              text_format("--ntasks=%ld", nodes),
                                              "--ntasks-per-node=1", "--whole", "--overlap",
                                              "--input=none", "--no-kill", "--kill-on-bad-exit=0",
                                              "--wait=0", "--mpi=none", "--job-name=llboot-workers",
                                              here ? text_format("--exclude=%s", here) : NULL),
                              .folder = work,
                              .own_group = true};
    strings_add_all(&command.argv,
                    STRINGS(path_join(work, SELF_PATH), "worker", "--work", work, "--port", "0"));
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    pid_t srun = process_start(&command, log);
    close(log);
    return srun;
}

static struct strings announced_in(const char *log_path)
{
    struct strings workers = {0};
    char *cursor = file_read(log_path, NULL);
    for (const char *line; (line = text_next_line(&cursor));)
        if (text_starts(line, WORKER_READY))
            strings_add(&workers, text_after(line, WORKER_READY));
    return workers;
}

static struct strings wait_for(pid_t srun, long nodes, const char *log_path)
{
    double deadline = clock_seconds() + START_SECONDS;
    while ((long)announced_in(log_path).count < nodes && clock_seconds() < deadline &&
           !process_has_ended(srun) && !supervise_stop_signal())
        usleep(200 * 1000);
    struct strings workers = announced_in(log_path);
    fprintf(stderr, "llboot: %s%zu of %ld other node%s will compile; their log is %s\n",
            (long)workers.count < nodes ? "warning: only " : "", workers.count, nodes,
            plural((size_t)nodes), log_path);
    return workers;
}

static bool use_workers(struct plan *plan, struct strings workers, struct diag *diag)
{
    plan_tune(plan, plan->jobs, plan->memory, workers);
    return workdir_equip(plan, diag);
}

bool allocation_forget_workers(struct plan *plan, struct diag *diag)
{
    return !plan->workers_from_slurm || !plan->workers.count ||
           use_workers(plan, (struct strings){0}, diag);
}

enum exit_code allocation_run_plan(struct plan *plan, struct run_request request,
                                   struct listener listener, struct diag *diag)
{
    if (!workdir_equip(plan, diag))
        return EXIT_FAILED;
    if (!plan->workers_from_slurm || resources_slurm_nodes() < 2 ||
        (request.until && request.until->kind == STEP_PATCH))
        return plan_execute(plan, request, listener, diag);

    const char *work = plan->work, *log_path = plan_log(plan, "workers");
    long nodes = resources_slurm_nodes() - (getenv("SLURMD_NODENAME") != NULL);
    supervise_catch_signals();
    pid_t srun = start(work, nodes, log_path);
    family_spare(srun);
    enum exit_code code = use_workers(plan, wait_for(srun, nodes, log_path), diag)
                              ? plan_execute(plan, request, listener, diag)
                              : EXIT_FAILED;
    if (srun > 0 && !process_has_ended(srun))
        kill(srun, SIGTERM);
    process_wait(srun, 0);
    return allocation_forget_workers(plan, diag) ? code : EXIT_FAILED;
}
