#include "steps/keeper.h"

#include "base/units.h"
#include "engine/environment.h"
#include "engine/explain.h"
#include "engine/tell.h"
#include "os/family.h"
#include "os/file.h"
#include "os/supervise.h"
#include "results/latest.h"
#include "steps/source/sync.h"
#include "steps/stage/folder.h"
#include "steps/stage/pruned.h"
#include "steps/stage/visit.h"

#include <fcntl.h>
#include <unistd.h>

struct keeper {
    const struct plan *plan;
    const struct step *step;
    const struct action *action;
    const char *stage; /* the folder that it visits; may be NULL */
    int runner, log;
    struct diag diag;
};

static void forward(void *context, const char *line)
{
    dprintf(((const struct keeper *)context)->runner, "%s\n", line);
}

static void forward_usage(void *context, struct usage usage)
{
    dprintf(((const struct keeper *)context)->runner, USAGE_MARK "%f %f\n", usage.finished_seconds,
            usage.running_seconds);
}

static struct command command_of(const struct keeper *keeper)
{
    const struct step *step = keeper->step;
    bool online = step_has(step, ONLINE);
    struct command command = {.argv = step->argv,
                              .folder = keeper->plan->work,
                              .environment =
                                  online ? step->env : environment_for(keeper->plan, step),
                              .clean_environment = !online};
    dprintf(keeper->log, "-- command: %s\n", shell_command(command.argv));
    if (!online)
        dprintf(keeper->log, "-- environment: %s\n-- dropped from it: %s\n",
                shell_command(command.environment),
                strings_join(environment_dropped(command.environment), " "));
    return command;
}

static void list_work(const struct keeper *keeper, struct command ninja)
{
    ninja.argv = strings_from(ninja.argv.items);
    strings_add(&ninja.argv, "-n");
    char *cursor = process_capture(&ninja).output;
    for (const char *line; (line = text_next_line(&cursor));)
        dprintf(keeper->runner, EXPECTED_MARK "%s\n", line);
}

static bool begin(struct keeper *keeper, bool was_cut)
{
    const struct plan *plan = keeper->plan;
    const struct step *step = keeper->step;
    const char *path = plan_log(plan, step->id);
    struct diag *diag = &keeper->diag;
    rename(path, text_format("%s.previous", path));
    keeper->log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (keeper->log < 0)
        return diag_errno(diag, "write", path);
    if (plan_step_needs(plan, plan_step_of(plan, STEP_VERDICT, NULL), step) &&
        !latest_retire(plan->work, step->id, diag))
        return false;
    if (keeper->stage && !(visit_begin(keeper->stage, plan->source, diag) &&
                           (!was_cut || stage_forget_cut_settings(keeper->stage, diag))))
        return false;
    return !was_cut || !keeper->action->recover || keeper->action->recover(plan, step, diag);
}

static bool end(struct keeper *keeper, bool ran_well, struct aftermath *aftermath)
{
    const struct plan *plan = keeper->plan;
    struct diag *diag = &keeper->diag;
    if (keeper->stage && !visit_end(keeper->stage, plan->source, diag))
        return false;
    return ran_well && (!step_has(keeper->step, READS_TREE) || sync_is_intact(plan->work, diag)) &&
           (!keeper->action->conclude ||
            keeper->action->conclude(plan, keeper->step, aftermath, diag));
}

void keep_step(const struct plan *plan, const struct step *step, const struct action *action,
               const char *key, bool was_cut, int runner, struct keeper_report *report)
{
    struct keeper keeper = {plan,
                            step,
                            action,
                            step_has(step, IN_STAGE) && !step_has(step, BESIDE)
                                ? plan_stage(plan, step->stage)->folder
                                : NULL,
                            runner,
                            -1};
    struct aftermath aftermath = {key, key};
    struct outcome outcome = {.status = EXIT_FAILED};
    pid_t parent = getppid();
    family_adopt_orphans();
    family_spare(0);
    const char *misses = pruned_misses(plan);
    bool ok = begin(&keeper, was_cut), missed = false;
    if (ok) {
        struct command command = command_of(&keeper);
        if (step_has(step, NINJA))
            list_work(&keeper, command);
        outcome =
            supervise(command, keeper.log, &(struct observer){&keeper, forward, forward_usage});
        if (getppid() != parent) /* the next run is waiting, and makes good whatever is left */
            return;
        /* CMake takes a compiler that gives up for an answer, and goes on. */
        missed = !text_equal(misses, pruned_misses(plan));
        if (missed && keeper.stage)
            stage_forget_runtime_settings(keeper.stage, &keeper.diag);
        /* A step that was asked to stop may exit with 0 before it has done its work. */
        ok = end(&keeper, !outcome.status && !missed && !supervise_stop_signal(), &aftermath);
    }
    const char *messages = tell_messages_text(&keeper.diag);
    dprintf(keeper.log, "%s", messages);
    dprintf(runner, "%s", messages);
    if (missed)
        aftermath.again = "a compiler needed a part that its stage had left out";
    else if (!ok && outcome.status)
        aftermath.again = explain_race(file_read(plan_log(plan, step->id), NULL));
    /* llboot's own steps have llboot's exit codes. */
    bool is_own_code = action->run && outcome.status > 0 && outcome.status <= EXIT_CHECK_FAILED;
    *report = (struct keeper_report){ok                        ? DONE
                                     : supervise_stop_signal() ? STOPPED
                                                               : FAILED,
                                     is_own_code ? outcome.status : EXIT_FAILED, outcome};
    snprintf(report->result, sizeof report->result, "%s", ok ? aftermath.result : "");
    snprintf(report->again, sizeof report->again, "%s", aftermath.again ? aftermath.again : "");
}
