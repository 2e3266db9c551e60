/* The commands for more than one machine. */
#include "cli/commands.h"

#include "base/units.h"
#include "cli/load.h"
#include "cli/running.h"
#include "cluster/job.h"
#include "cluster/jobs.h"
#include "cluster/slurm.h"
#include "cluster/worker.h"
#include "doctor/doctor.h"
#include "engine/lock.h"
#include "model/plan_file.h"
#include "os/path.h"
#include "os/stored.h"
#include "report/progress.h"

#include <stdlib.h>

#define FREEZE_JOB "freeze"

/* On the node that submits: the source and the plan, so that every job finds the same. */
static enum exit_code freeze(struct plan *plan, struct diag *diag)
{
    enum exit_code code = run_in_workdir(
        plan, (struct run_request){.until = plan_step_of(plan, STEP_PATCH, NULL)}, true, diag);
    if (code == EXIT_OK &&
        !stored_write(path_join(plan->work, SUBMITTED_FILE), plan_to_json(plan), diag))
        code = EXIT_FAILED;
    lock_release();
    return code;
}

static void print_script(struct plan *plan)
{
    /* JSON never has a bare word alone on a line. */
    printf("#!/bin/sh\n# Fetches LLVM %s and queues its build, as `llboot submit` would.\n"
           "set -eu\n\n%s job " FREEZE_JOB " --plan - <<'PLAN'\n%sPLAN\n%s",
           plan->llvm_version, shell_word(path_self()), json_pretty(plan_to_json(plan)),
           slurm_script(plan->slurm));
}

static enum exit_code queue(struct plan *plan, struct diag *diag)
{
    struct pairs ids = {0};
    if (!slurm_queue(jobs_unfinished(plan), &ids, diag))
        return EXIT_FAILED;
    LIST_EACH (id, ids)
        printf("%s %s\n", id->name, id->value);
    if (ids.count)
        diag_note(diag, NULL, "`llboot status %s` follows these jobs", shell_word(plan->work));
    else
        diag_note(diag, NULL, "this build is finished, so no job is queued");
    return EXIT_OK;
}

enum exit_code command_submit(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    struct plan *plan = load_plan(arguments, &config, diag);
    if (!plan || !jobs_add_to_plan(plan, &config, diag))
        return EXIT_BAD_INPUT;
    if (json_flag(arguments->own, "script")) {
        print_script(plan);
        return EXIT_OK;
    }
    doctor_examine_for_slurm(&config, plan, diag);
    if (diag->failed)
        return EXIT_CHECK_FAILED;

    enum exit_code code = freeze(plan, diag);
    return code == EXIT_OK ? queue(plan, diag) : code;
}

enum exit_code command_job(const struct arguments *arguments, struct diag *diag)
{
    const char *name = arguments->operands.items[0], *path = json_text(arguments->own, "plan"),
               *work = recipe_text(&arguments->flags, OPT_WORK);
    bool freezes = text_equal(name, FREEZE_JOB) && path;
    struct plan *plan =
        load_plan_file(freezes ? path : path_join(work ? work : ".", SUBMITTED_FILE), diag);
    if (!plan || freezes)
        return plan ? freeze(plan, diag) : EXIT_BAD_INPUT;
    struct listener progress = progress_open(plan, true, diag);
    enum exit_code code = job_main(plan, name, progress, diag);
    progress_close(progress);
    return code;
}

enum exit_code command_worker(const struct arguments *arguments, struct diag *diag)
{
    const struct recipe *flags = &arguments->flags;
    const char *work = recipe_text(flags, OPT_WORK), *client = json_text(arguments->own, "allow"),
               *typed_port = json_text(arguments->own, "port");
    client = client ? client : getenv("SLURM_LAUNCH_NODE_IPADDR");
    long port = WORKER_PORT;
    if (typed_port && (!text_to_count(typed_port, &port) || port > LAST_PORT)) {
        diag_error(diag, "--port", "'%s' is not a port", typed_port);
        diag_remedy(diag, "give a number up to %d, or 0 for any that is free", LAST_PORT);
    } else if (!work || !client) {
        diag_error(diag, NULL, "a worker serves one build, on one node");
        diag_remedy(diag, "name them with --work DIR and --allow HOST");
    }
    if (diag->failed)
        return EXIT_BAD_INPUT;
    struct resources share =
        config_share_of(resources_allocated(), (long)recipe_number(flags, OPT_JOBS),
                        recipe_number(flags, OPT_MEMORY));
    return worker_serve((struct budget){work, share.cores, share.memory}, client, port, diag);
}
