/* `llboot step`: the steps of a plan that are not CMake or Ninja. */
#include "cli/commands.h"

#include "cli/load.h"
#include "engine/busy.h"
#include "engine/tell.h"
#include "engine/workdir.h"
#include "launcher/cost.h"
#include "os/file.h"
#include "steps/executor.h"

static enum exit_code set_up(const char *path, struct diag *diag)
{
    const struct plan *plan = load_plan_file(path, diag);
    if (!plan)
        return EXIT_BAD_INPUT;
    enum exit_code code = load_claim(plan->work, diag);
    if (code != EXIT_OK)
        return code;
    busy_begin(plan->work);
    return workdir_equip(plan, diag) ? EXIT_OK : EXIT_FAILED;
}

/* For ci/fit_costs.py: the megabytes of code to expect of each line that Ninja printed in that
 * folder. */
static enum exit_code explain_costs(const char *folder, struct diag *diag)
{
    char *cursor = file_read("/dev/stdin", NULL);
    if (!cursor) {
        diag_errno(diag, "read", "standard input");
        return EXIT_BAD_INPUT;
    }
    for (const char *line; (line = text_next_line(&cursor));)
        printf("%f\n", cost_megabytes(folder, line));
    return EXIT_OK;
}

enum exit_code command_step(const struct arguments *arguments, struct diag *diag)
{
    const char *id = arguments->operands.items[0], *work = recipe_text(&arguments->flags, OPT_WORK);
    if (text_equal(id, "setup") && json_text(arguments->own, "plan"))
        return set_up(json_text(arguments->own, "plan"), diag);
    if (text_equal(id, "costs"))
        return explain_costs(work ? work : ".", diag);
    const struct plan *plan = workdir_plan(work ? work : ".", diag);
    if (!plan)
        return EXIT_BAD_INPUT;
    const struct step *step = plan->from_format_1 ? NULL : plan_step(plan, id);
    if (!step || !action_of(step)->run) {
        diag_error(diag, NULL, "the plan has no step '%s' that this llboot runs itself", id);
        return EXIT_BAD_INPUT;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    enum exit_code code = action_of(step)->run(plan, step, diag);
    tell_messages(diag);
    return code;
}
