/* The commands that run a plan. */
#include "cli/commands.h"

#include "cli/load.h"
#include "cluster/crew.h"
#include "doctor/doctor.h"
#include "os/path.h"
#include "os/store.h"
#include "plan/plan.h"
#include "report/plan.h"
#include "report/verdict.h"
#include "results/latest.h"
#include "run/lock.h"
#include "run/runner.h"
#include "run/workdir.h"

static bool check_step_name(json_object *plan, const char *flag, const char *id, struct diag *diag)
{
    if (!id || plan_step(plan, id))
        return true;
    struct strings ids = {0};
    JSON_EACH (step, json_get(plan, "steps"))
        strings_add(&ids, json_text(step, "id"));
    diag_error(diag, flag, "this plan has no step '%s'", id);
    diag_suggest(diag, id, ids);
    return false;
}

static enum exit_code run_in_workdir(json_object *plan, const struct run_request *request,
                                     struct diag *diag)
{
    diag_print(diag, stderr);
    enum exit_code code = load_claim(json_text(plan, "work"), diag);
    if (code != EXIT_OK)
        return code;
    return crew_run_plan(plan, request, diag);
}

enum exit_code command_build(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    struct run_request request = {json_text(arguments->own, "only"),
                                  json_text(arguments->own, "until"),
                                  json_flag(arguments->own, "plain")};
    json_object *plan = load_format(arguments, STRINGS("only", "until", "target"), diag)
                            ? load_plan(arguments, &config, diag)
                            : NULL;
    if (!plan || !check_step_name(plan, "--only", request.only, diag) ||
        !check_step_name(plan, "--until", request.until, diag))
        return EXIT_BAD_INPUT;
    if (config.ninja_targets.count)
        request.until = text_format("stage%d.target", config.stages);
    /* The lock comes first, so that what is found to be finished stays so. */
    enum exit_code code =
        path_exists(path_join(config.work, LOCK_FILE)) ? load_claim(config.work, diag) : EXIT_OK;
    if (code != EXIT_OK)
        return code;
    bool has_work = request.only || run_has_work(plan, request.until);
    if (has_work)
        doctor_examine(&config, plan, diag);
    if (diag->failed)
        return EXIT_CHECK_FAILED;

    fputs(plan_headline(plan), stderr);
    if (has_work)
        code = run_in_workdir(plan, &request, diag);
    else if (!workdir_equip(plan, diag))
        code = EXIT_JOB_FAILED;
    if (code == EXIT_OK && !request.only && !request.until) {
        json_object *verdict = store_peek(path_join(config.work, VERDICT_FILE), "verdict");
        fputs(verdict_names_text(json_get(verdict, "summary")), stderr);
        if (plan_step(plan, "install"))
            printf("LLVM %s is installed and verified in %s\n", config.llvm, config.prefix);
        else
            printf("LLVM %s is built in %s, and not installed\n", config.llvm,
                   stage_folder(&config, config.stages));
    }
    return code;
}

enum exit_code command_fetch(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    json_object *plan = load_plan(arguments, &config, diag);
    if (!plan)
        return EXIT_BAD_INPUT;
    enum exit_code code = run_in_workdir(plan, &(struct run_request){.until = "patch"}, diag);
    if (code == EXIT_OK)
        puts(config.tree);
    return code;
}
