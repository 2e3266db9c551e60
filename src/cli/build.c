/* The commands that run a plan. */
#include "cli/commands.h"

#include "cli/load.h"
#include "cli/running.h"
#include "cluster/allocation.h"
#include "doctor/doctor.h"
#include "engine/workdir.h"
#include "os/path.h"
#include "os/stored.h"
#include "report/plan.h"
#include "report/progress.h"
#include "results/verdict.h"
#include "steps/executor.h"
#include "steps/prefix/prefix.h"

static const struct step *step_named(const struct plan *plan, const struct arguments *arguments,
                                     const char *flag, struct diag *diag)
{
    const char *id = json_text(arguments->own, flag);
    if (!id || plan_step(plan, id))
        return plan_step(plan, id);
    struct strings ids = {0};
    LIST_EACH (step, plan->steps)
        strings_add(&ids, step->id);
    diag_error(diag, text_format("--%s", flag), "this plan has no step '%s'", id);
    diag_suggest(diag, id, ids);
    return NULL;
}

enum exit_code run_in_workdir(struct plan *plan, struct run_request request, bool plain,
                              struct diag *diag)
{
    diag_print(diag, stderr);
    enum exit_code code = load_claim(plan->work, diag);
    if (code != EXIT_OK)
        return code;
    struct listener progress = progress_open(plan, plain, diag);
    code = allocation_run_plan(plan, request, progress, diag);
    progress_close(progress);
    return code;
}

static void print_conclusion(const struct plan *plan, struct diag *diag)
{
    json_object *verdict = stored_peek(path_join(plan->work, VERDICT_FILE), "verdict");
    fputs(verdict_names_text(json_get(verdict, "summary")), stderr);
    if (!plan_step_of(plan, STEP_INSTALL, NULL)) {
        printf("LLVM %s is built in %s, and not installed\n", plan->llvm_version,
               plan_last_stage(plan)->folder);
        return;
    }
    prefix_note_readers(plan->prefix, diag);
    struct offload_table table = prefix_table(plan->prefix);
    printf("LLVM %s is installed and verified in %s\n", plan->llvm_version, plan->prefix);
    LIST_EACH (gpu, plan->installation.device_architectures)
        printf("  on %s: %s\n", *gpu, table_summary(&table, *gpu));
}

enum exit_code command_build(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    struct plan *plan = load_format(arguments, STRINGS("only", "until", "target"), diag)
                            ? load_plan(arguments, &config, diag)
                            : NULL;
    if (!plan)
        return EXIT_BAD_INPUT;
    struct run_request request = {step_named(plan, arguments, "only", diag),
                                  step_named(plan, arguments, "until", diag)};
    if (diag->failed)
        return EXIT_BAD_INPUT;
    if (plan->partial.count) /* it is the first of its kind */
        request.until = plan_step_of(plan, STEP_TARGET, plan_last_stage(plan)->name);

    /* The lock comes first, so that what is found to be finished stays so. */
    enum exit_code code =
        path_exists(path_join(plan->work, LOCK_FILE)) ? load_claim(plan->work, diag) : EXIT_OK;
    if (code != EXIT_OK)
        return code;
    struct journal journal;
    bool has_work = !journal_read(&journal, plan->work, &(struct diag){0}) ||
                    run_has_work(plan, request, &journal, step_outdated);
    if (has_work)
        doctor_examine(&config, plan, diag);
    if (diag->failed)
        return EXIT_CHECK_FAILED;

    fputs(plan_headline(plan), stderr);
    if (has_work)
        code = run_in_workdir(plan, request, json_flag(arguments->own, "plain"), diag);
    else if (!workdir_equip(plan, diag))
        code = EXIT_FAILED;
    if (code == EXIT_OK && !request.only && !request.until)
        print_conclusion(plan, diag);
    return code;
}

enum exit_code command_fetch(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    struct plan *plan = load_plan(arguments, &config, diag);
    if (!plan)
        return EXIT_BAD_INPUT;
    enum exit_code code = run_in_workdir(
        plan, (struct run_request){.until = plan_step_of(plan, STEP_PATCH, NULL)}, false, diag);
    if (code == EXIT_OK)
        puts(plan->source);
    return code;
}
