/* The commands for more than one machine. */
#include "cli/commands.h"

#include "base/units.h"
#include "cli/load.h"
#include "cluster/crew.h"
#include "cluster/job.h"
#include "cluster/jobs.h"
#include "cluster/slurm.h"
#include "cluster/worker.h"
#include "doctor/doctor.h"
#include "os/path.h"
#include "os/store.h"
#include "run/lock.h"

#include <stdlib.h>

#define FREEZE_JOB "freeze"

/* On the node that submits: the source and the plan, so that every job finds the same. */
static enum exit_code freeze(json_object *plan, struct diag *diag)
{
    const char *work = json_text(plan, "work");
    enum exit_code code = load_claim(work, diag);
    if (code != EXIT_OK)
        return code;
    code = crew_run_plan(plan, &(struct run_request){.until = "patch", .plain = true}, diag);
    if (code == EXIT_OK && !store_write(path_join(work, SUBMITTED_FILE), plan, diag))
        code = EXIT_JOB_FAILED;
    lock_release();
    return code;
}

static void print_script(json_object *plan)
{
    /* JSON never has a bare word alone on a line. */
    printf("#!/bin/sh\n# Fetches LLVM %s and queues its build, as `llboot submit` would.\n"
           "set -eu\n\n%s job " FREEZE_JOB " --plan - <<'PLAN'\n%sPLAN\n%s",
           json_text(plan, "llvm_version"), shell_word(path_self()), json_pretty(plan),
           slurm_script(json_get(plan, "slurm")));
}

static enum exit_code queue(json_object *plan, struct diag *diag)
{
    json_object *ids = slurm_queue(jobs_unfinished(plan), diag);
    if (!ids)
        return EXIT_JOB_FAILED;
    struct strings names = json_keys(ids);
    LIST_EACH (name, names)
        printf("%s %s\n", *name, json_text(ids, *name));
    if (names.count)
        diag_note(diag, NULL, "`llboot status %s` follows these jobs",
                  shell_word(json_text(plan, "work")));
    else
        diag_note(diag, NULL, "this build is finished, so no job is queued");
    return EXIT_OK;
}

enum exit_code command_submit(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    json_object *plan = load_plan(arguments, &config, diag);
    if (!plan || !jobs_add_to_plan(plan, &config, diag))
        return EXIT_BAD_INPUT;
    if (json_flag(arguments->own, "script")) {
        print_script(plan);
        return EXIT_OK;
    }
    doctor_examine_for_slurm(&config, plan, diag);
    if (diag->failed)
        return EXIT_CHECK_FAILED;
    diag_print(diag, stderr);
    enum exit_code code = freeze(plan, diag);
    return code == EXIT_OK ? queue(plan, diag) : code;
}

enum exit_code command_job(const struct arguments *arguments, struct diag *diag)
{
    const char *name = arguments->operands.items[0], *path = json_text(arguments->own, "plan"),
               *work = recipe_text(&arguments->flags, OPT_WORK);
    if (!text_equal(name, FREEZE_JOB) || !path)
        return job_main(work ? work : path_absolute(".", NULL), name, diag);
    json_object *plan = load_plan_file(path, diag);
    return plan ? freeze(plan, diag) : EXIT_BAD_INPUT;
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
