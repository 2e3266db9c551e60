#include "run/runner.h"

#include "base/units.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "plan/plan.h"
#include "results/latest.h"
#include "run/busy.h"
#include "run/environment.h"
#include "run/explain.h"
#include "run/inputs.h"
#include "run/lock.h"
#include "run/progress.h"
#include "run/supervise.h"
#include "run/workdir.h"
#include "stage/folder.h"
#include "stage/visit.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PASSES = 3 };

struct runner {
    json_object *plan;
    const char *work;
    struct journal journal;
    struct progress progress;
    bool results_retired;
    struct diag *diag;
};

static bool is_own_step(json_object *step)
{
    struct strings argv = json_strings(step, "argv");
    return argv.count > 1 && text_equal(argv.items[1], "step");
}

static enum exit_code report_failure(struct runner *runner, json_object *step,
                                     const struct outcome *outcome)
{
    const char *id = json_text(step, "id"), *path = workdir_log(runner->work, id);
    /* llboot's own steps have said what is wrong, and their exit codes are llboot's. */
    if (is_own_step(step) && outcome->status <= EXIT_CHECK_FAILED) {
        progress_say(&runner->progress, "llboot: %s did not pass; its log is %s", id, path);
        if (outcome->status == EXIT_JOB_FAILED)
            explain_full_disks(STRINGS(runner->work, path_temporary_folder()), runner->diag);
        return outcome->status;
    }
    const char *log = file_read(path, NULL);
    progress_say(&runner->progress, "%s",
                 plan_in_users_paths(runner->plan, explain_excerpt(log ? log : "")));
    progress_say(&runner->progress, "llboot: error: %s failed; its full log is %s", id, path);
    explain_cause(log ? log : "", runner->diag);
    explain_full_disks(STRINGS(runner->work, path_temporary_folder()), runner->diag);
    return EXIT_JOB_FAILED;
}

static void expect_ninja_jobs(struct runner *runner, struct command ninja)
{
    const char *folder = ninja.folder;
    struct strings dry = {0};
    LIST_EACH (word, ninja.argv) {
        if (text_equal(*word, "-C") && word[1])
            folder = word[1];
        strings_add(&dry, *word);
    }
    strings_add(&dry, "-n");
    ninja.argv = dry;
    progress_expect(&runner->progress, folder, process_capture(&ninja).output);
}

static bool retire_results(struct runner *runner, const char *id)
{
    if (runner->results_retired || !plan_step_needs(runner->plan, "verdict", id))
        return true;
    runner->results_retired = true;
    return latest_retire(runner->work, id, runner->diag);
}

/* The stage in which the step runs CMake or Ninja; or else NULL. */
static const char *stage_visited(const struct runner *runner, const char *id)
{
    return strchr(id, '.') && !text_starts(id, "test.") && !text_ends(id, ".prepare")
               ? path_join(runner->work, text_slice(id, strcspn(id, ".")))
               : NULL;
}

static bool enter_stage(struct runner *runner, const char *id, bool was_done)
{
    const char *stage = stage_visited(runner, id);
    return !stage || (visit_begin(stage, json_text(runner->plan, "source"), runner->diag) &&
                      (was_done || (text_ends(id, ".configure")
                                        ? empty_cmake_cache(stage, runner->diag)
                                        : stage_forget_cut_settings(stage, runner->diag))));
}

static bool leave_stage(struct runner *runner, const char *id, bool succeeded)
{
    const char *stage = stage_visited(runner, id),
               *ninja = json_text(json_get(plan_last_stage(runner->plan), "cmake"),
                                  "CMAKE_MAKE_PROGRAM");
    return !stage || ((!succeeded || !text_ends(id, ".configure") ||
                       stage_remove_dead_outputs(stage, ninja, runner->diag)) &&
                      visit_end(stage, json_text(runner->plan, "source"), runner->diag));
}

static enum exit_code run_step(struct runner *runner, json_object *step, json_object *inputs,
                               bool may_retry)
{
    const char *id = json_text(step, "id"), *path = workdir_log(runner->work, id);
    struct command command = {.argv = json_strings(step, "argv"),
                              .folder = runner->work,
                              .environment = json_strings(step, "env")};
    if (!json_flag(step, "online")) {
        command.environment = environment_for(runner->plan, step);
        command.clean_environment = true;
    }
    bool was_done = text_equal(journal_history(&runner->journal, id).state, "done");
    if (!journal_start(&runner->journal, id, inputs, runner->diag) || !retire_results(runner, id) ||
        !enter_stage(runner, id, was_done))
        return EXIT_JOB_FAILED;
    rename(path, text_format("%s.previous", path));
    int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (log < 0) {
        diag_errno(runner->diag, "write", path);
        return EXIT_JOB_FAILED;
    }
    dprintf(log, "-- command: %s\n", shell_command(command.argv));
    if (command.clean_environment)
        dprintf(log, "-- environment: %s\n-- dropped from it: %s\n",
                shell_command(command.environment),
                strings_join(environment_dropped(command.environment), " "));
    if (json_flag(step, "dry_run"))
        expect_ninja_jobs(runner, command);
    struct outcome outcome = supervise(
        command, log, &(struct observer){&runner->progress, progress_line, progress_tick});
    close(log);

    if (!leave_stage(runner, id, !outcome.status && !supervise_stop_signal()) && !outcome.status)
        return EXIT_JOB_FAILED;

    /* A step that was asked to stop may exit with 0 before it has done its work. */
    const char *state = supervise_stop_signal() ? "stopped" : outcome.status ? "failed" : "done";
    bool recorded = journal_end(&runner->journal, id, state, &outcome, runner->diag);
    const char *race =
        may_retry && text_equal(state, "failed") ? explain_race(file_read(path, NULL)) : NULL;
    if (race && recorded) {
        progress_say(&runner->progress, "%s failed because %s; trying once more", id, race);
        return run_step(runner, step, inputs, false);
    }
    if (text_equal(state, "failed"))
        return report_failure(runner, step, &outcome);
    if (outcome.seconds >= 10 && text_equal(state, "done"))
        progress_say(&runner->progress, "%s took %s", id, duration_text(outcome.seconds));
    return recorded ? EXIT_OK : EXIT_JOB_FAILED;
}

static bool needs_are_met(struct runner *runner, json_object *step)
{
    struct strings needs = json_strings(step, "needs");
    LIST_EACH (need, needs) {
        JSON_EACH (other, json_get(runner->plan, "steps")) {
            if (!text_equal(json_text(other, "id"), *need))
                continue;
            const char *reason =
                step_reason_to_run(runner->plan, other, step_inputs(other), &runner->journal);
            if (reason) {
                diag_error(runner->diag, NULL, "%s needs %s, which is not finished%s%s",
                           json_text(step, "id"), *need, *reason ? ": " : "", reason);
                return diag_remedy(runner->diag,
                                   "run `llboot build --until %s` first, with the same recipe",
                                   *need);
            }
            if (!needs_are_met(runner, other))
                return false;
        }
    }
    return true;
}

/* A system's files can be updated while a stage reads them. */
static const char *changed_meanwhile(struct runner *runner)
{
    JSON_EACH (step, json_get(runner->plan, "steps")) {
        const char *reason =
            text_equal(json_text(step, "probe"), "outside")
                ? step_reason_to_run(runner->plan, step, step_inputs(step), &runner->journal)
                : NULL;
        if (reason)
            return reason;
    }
    return NULL;
}

static enum exit_code run_steps(struct runner *runner, const struct run_request *request,
                                int passes)
{
    enum exit_code result = EXIT_OK;
    JSON_EACH (step, json_get(runner->plan, "steps")) {
        const char *id = json_text(step, "id");
        bool chosen = text_equal(request->only, id);
        if (request->only && !chosen)
            continue;
        if (chosen && !needs_are_met(runner, step))
            return EXIT_BAD_INPUT;
        const char *change =
            !chosen && text_equal(id, "verdict") ? changed_meanwhile(runner) : NULL;
        if (change && passes > 1)
            return run_steps(runner, request, passes - 1);
        if (change) {
            diag_error(runner->diag, NULL, "what the build reads keeps changing: %s", change);
            diag_remedy(runner->diag, "build again once that has stopped");
            return EXIT_JOB_FAILED;
        }
        json_object *inputs = step_inputs(step);
        const char *reason = step_reason_to_run(runner->plan, step, inputs, &runner->journal);
        if (reason || chosen) {
            progress_begin(&runner->progress, id, step_index + 1, reason ? reason : "");
            enum exit_code code = run_step(runner, step, inputs, true);
            if (code == EXIT_CHECK_FAILED && json_flag(step, "go_on"))
                result = code;
            else if (code != EXIT_OK)
                return code;
        }
        if (supervise_stop_signal() || text_equal(id, request->until))
            return result;
    }
    return result;
}

bool run_has_work(json_object *plan, const char *until)
{
    struct journal journal;
    if (!journal_read(&journal, json_text(plan, "work"), &(struct diag){0}) ||
        !json_count(journal.records))
        return true;
    JSON_EACH (step, json_get(plan, "steps")) {
        if (step_reason_to_run(plan, step, step_inputs(step), &journal))
            return true;
        if (text_equal(json_text(step, "id"), until))
            return false;
    }
    return false;
}

enum exit_code run_plan(json_object *plan, const struct run_request *request, struct diag *diag)
{
    struct runner runner = {.plan = plan, .work = json_text(plan, "work"), .diag = diag};
    if (!journal_read(&runner.journal, runner.work, diag))
        return EXIT_BAD_INPUT;
    const char *last = request->only ? request->only : request->until;
    bool installs = plan_step(plan, "install") &&
                    (!last || text_equal(last, "install") || text_equal(last, "verify"));
    if (installs && !lock_take_prefix(json_text(plan, "prefix"), diag))
        return EXIT_JOB_FAILED;
    supervise_catch_signals();
    busy_begin(runner.work);
    runner.progress = progress_open(plan, request->plain);
    enum exit_code code = run_steps(&runner, request, MOST_PASSES);
    if (supervise_stop_signal())
        progress_say(&runner.progress, "llboot: stopped; the same command goes on from here");
    progress_close(&runner.progress);
    local_forget(runner.work);
    busy_end(runner.work);
    return supervise_stop_signal() ? EXIT_JOB_FAILED : code;
}
