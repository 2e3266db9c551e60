/* The commands that run steps. */
#include "cli/commands.h"

#include "os/path.h"
#include "plan/plan.h"
#include "run/runner.h"
#include "run/workdir.h"

#define DEFAULT_RECIPE "llboot.yaml"

bool load_config(const struct arguments *arguments, struct config *config, struct diag *diag)
{
    const char *path = json_text(arguments->own, "recipe");
    if (!path && path_exists(DEFAULT_RECIPE))
        path = DEFAULT_RECIPE;
    struct recipe file = {0}, *recipe = NEW(struct recipe);
    if ((path && !recipe_read_file(&file, path, diag)) ||
        !recipe_combine(recipe, &file, &arguments->flags, diag))
        return false;
    struct host *host = NEW(struct host);
    *host = host_probe(recipe);
    return config_resolve(config, recipe, host, diag);
}

static enum exit_code run_in_workdir(json_object *plan, const struct run_request *request,
                                     struct diag *diag)
{
    diag_print(diag, stderr);
    enum exit_code code = workdir_claim(json_text(plan, "work"), diag);
    if (code != EXIT_OK)
        return code;
    return workdir_equip(plan, diag) ? run_plan(plan, request, diag) : EXIT_JOB_FAILED;
}

enum exit_code command_build(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    json_object *plan = load_config(arguments, &config, diag) ? plan_make(&config, diag) : NULL;
    if (!plan)
        return EXIT_BAD_INPUT;
    struct run_request request = {.until = json_text(arguments->own, "until")};
    return run_in_workdir(plan, &request, diag);
}
