/* `llboot step`: the steps of a plan that are not CMake or Ninja. */
#include "cli/commands.h"

#include "cli/load.h"
#include "compare/compare.h"
#include "install/install.h"
#include "lit/steps.h"
#include "optimize/steps.h"
#include "pch/survey.h"
#include "plan/plan.h"
#include "run/busy.h"
#include "run/progress.h"
#include "run/workdir.h"
#include "source/fetch.h"
#include "source/sync.h"
#include "stage/prepare.h"

#include <fnmatch.h>

static const struct {
    const char *id;
    enum exit_code (*run)(json_object *plan, json_object *with, struct diag *diag);
} steps[] = {
    {"fetch", step_fetch},       {"patch", step_patch},     {"*.prepare", step_prepare},
    {"*.headers", step_headers}, {"profile", step_profile}, {"stage?.fit", step_fit},
    {"stage?.bolt", step_bolt},  {"*.boost", step_boost},   {"compare", step_compare},
    {"test.*", step_test},       {"verdict", step_verdict}, {"install", step_install},
    {"verify", step_verify},
};

static enum exit_code set_up(const char *path, struct diag *diag)
{
    json_object *plan = load_plan_file(path, diag);
    if (!plan)
        return EXIT_BAD_INPUT;
    enum exit_code code = load_claim(json_text(plan, "work"), diag);
    if (code == EXIT_OK)
        busy_begin(json_text(plan, "work"));
    return code != EXIT_OK || workdir_equip(plan, diag) ? code : EXIT_JOB_FAILED;
}

enum exit_code command_step(const struct arguments *arguments, struct diag *diag)
{
    const char *id = arguments->operands.items[0], *work = recipe_text(&arguments->flags, OPT_WORK);
    if (text_equal(id, "setup") && json_text(arguments->own, "plan"))
        return set_up(json_text(arguments->own, "plan"), diag);
    json_object *plan = workdir_plan(work ? work : ".", diag);
    if (!plan)
        return EXIT_BAD_INPUT;
    json_object *step = plan_step(plan, id);
    for (size_t i = 0; step && i < COUNT_OF(steps); i++) {
        if (fnmatch(steps[i].id, id, 0) == 0) {
            setvbuf(stdout, NULL, _IOLBF, 0);
            enum exit_code code = steps[i].run(plan, json_get(step, "with"), diag);
            progress_show_messages(diag);
            return code;
        }
    }
    diag_error(diag, NULL, "the plan has no step '%s' that llboot itself runs", id);
    return EXIT_BAD_INPUT;
}
