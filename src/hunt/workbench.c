#include "hunt/workbench.h"

#include "engine/busy.h"
#include "engine/environment.h"
#include "engine/explain.h"
#include "engine/workdir.h"
#include "launcher/depfile.h"
#include "model/reach.h"
#include "model/record.h"
#include "os/file.h"
#include "os/path.h"
#include "os/supervise.h"
#include "plan/plan.h"
#include "steps/executor.h"
#include "steps/stage/folder.h"
#include "steps/stage/visit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void workbench_say(const char *text)
{
    fprintf(stderr, "%s%s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", text);
}

bool workbench_must_stop(const struct workbench *bench)
{
    return bench->diag->failed || supervise_stop_signal();
}

size_t workbench_patch_count(const struct workbench *bench)
{
    return bench->config.host->patches.count;
}

struct sources workbench_sources(const struct workbench *bench, const char *commit, size_t patches)
{
    struct sources sources = bench->config.sources;
    sources.patches.items = NULL;
    sources.patches.count = sources.patches.capacity = 0;
    LIST_EACH (patch, bench->config.sources.patches)
        if (patch->shipped || sources.patches.count < patches)
            *LIST_ADD(sources.patches) = *patch;
    if (!commit)
        return sources;
    sources.repository = sources.repository ? sources.repository : sources.folder;
    sources.folder = path_join(bench->config.work, CHECKOUT_FOLDER);
    sources.commit = commit;
    return sources;
}

/* A full disk or a killed compiler would be taken for a commit that does not build. */
static bool failed_with(struct workbench *bench, const char *log_path)
{
    const char *log = file_read(log_path, NULL);
    bench->failure = plan_in_users_paths(bench->plan, explain_excerpt(log ? log : ""));
    if (explain_is_the_machines(log)) {
        diag_error(bench->diag, NULL, "the build failed; its full log is %s\n%s", log_path,
                   bench->failure);
        explain_cause(log, bench->diag);
    }
    return false;
}

/* The launcher adds the flag, so Ninja compiles nothing again for it. */
static void leave_unoptimized(struct plan *plan)
{
    struct stage *stage = plan_last_stage(plan);
    *LIST_ADD(stage->shortcuts) = (struct shortcut){
        .outputs = STRINGS(reach_data("unoptimized")->text), .flags = STRINGS("-O0")};
    strings_add_once(&stage->techniques, "shortcuts");
}

/* A whole suite would take ten times as long with such objects. They are those that are newer than
 * the mark. */
static bool settle_optimization(struct workbench *bench)
{
    const char *stage = plan_last_stage(bench->plan)->folder,
               *mark = path_join(stage, "llboot-unoptimized");
    long long since = file_time(mark);
    if (bench->unoptimized || since < 0)
        return !bench->unoptimized || file_write(mark, "", bench->diag);
    LIST_EACH (edge, bench->graph.edges) {
        const char *output = path_absolute(edge->outputs.items[0], stage);
        if (output_is_object(output) && file_time(output) >= since &&
            !tree_remove(output, bench->diag))
            return false;
    }
    return tree_remove(mark, bench->diag);
}

/* One whose headers have changed is never used again, and each commit may leave gigabytes. */
static bool remove_outdated_headers(const char *stage, struct diag *diag)
{
    struct strings precompiled = path_glob(stage, PCH_FOLDER "/*.pch");
    LIST_EACH (path, precompiled) {
        struct strings headers = {0};
        long long made = file_time(*path);
        depfile_read(text_format("%.*s.d", (int)(strlen(*path) - strlen(".pch")), *path), NULL,
                     &headers, &(struct diag){0});
        bool outdated = false;
        LIST_EACH (header, headers)
            outdated = outdated || (!strstr(*header, PCH_FOLDER) &&
                                    file_time(path_absolute(*header, stage)) > made);
        if (outdated && !tree_remove(*path, diag))
            return false;
    }
    return true;
}

bool workbench_switch(struct workbench *bench, struct sources sources)
{
    struct config config = bench->config;
    config.sources = sources;
    struct plan *plan = bench->plan = plan_make(&config, bench->diag);
    if (plan && bench->unoptimized)
        leave_unoptimized(plan);
    if (!plan || !workdir_equip(plan, bench->diag))
        return false;
    struct diag notes = {0};
    struct listener listener = bench->listen(plan, true, &notes);
    const struct step *build = plan_step_of(plan, STEP_BUILD, NULL);
    enum exit_code code =
        plan_execute(plan, (struct run_request){.until = build - 1}, listener, bench->diag);
    bench->stop_listening(listener);
    busy_begin(plan->work); /* what Ninja and lit write from here on is llboot's too */
    diag_print(&notes, stderr);
    bench->graph = graph_read(plan_last_stage(plan)->folder);
    struct journal journal;
    journal_read(&journal, plan->work, bench->diag);
    for (const struct step *step = plan->steps.items; code != EXIT_OK && step < build; step++)
        if (journal_history(&journal, step->id).last.state == FAILED)
            return failed_with(bench, plan_log(plan, step->id));
    return code == EXIT_OK && settle_optimization(bench) &&
           remove_outdated_headers(plan_last_stage(plan)->folder, bench->diag);
}

static void show_progress(void *context, const char *line)
{
    (void)context;
    if (*line == '[' && isatty(STDERR_FILENO))
        fprintf(stderr, "\r%.*s]\033[K", (int)strcspn(line, "]"), line);
}

bool workbench_build(struct workbench *bench, struct strings targets)
{
    const struct plan *plan = bench->plan;
    const struct step *step = plan_step_of(plan, STEP_BUILD, NULL);
    const char *stage = plan_last_stage(plan)->folder, *log_path = plan_log(plan, step->id);
    struct command ninja = {
        STRINGS(plan->ninja, "-C", stage, text_format("-j%ld", plan_ninja_jobs(plan))),
        .environment = environment_for(plan, step), .clean_environment = true};
    strings_add_all(&ninja.argv, targets);
    if (!targets.count || !visit_begin(stage, plan->source, bench->diag))
        return !targets.count;
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    struct outcome outcome = supervise(ninja, log, &(struct observer){NULL, show_progress});
    close(log);
    bench->graph = graph_read(stage);
    return visit_end(stage, plan->source, bench->diag) && !supervise_stop_signal() &&
           (!outcome.status || failed_with(bench, log_path));
}
