#include "steps/test/build.h"

#include "os/path.h"
#include "os/supervise.h"
#include "steps/stage/folder.h"
#include "steps/stage/ninja.h"
#include "steps/stage/visit.h"
#include "steps/test/site.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static void watch(void *context, const char *line)
{
    struct lit *lit = context;
    if (fnmatch("  [! ]* - +([0-9]) tests", line, FNM_EXTMATCH) == 0)
        lit->total += strtoul(strrchr(line, '-') + 1, NULL, 10);
    else if (fnmatch("\\[+([0-9])/+([0-9])] *", line, FNM_EXTMATCH) == 0)
        lit->count(strtoul(line + 1, NULL, 10), strtoul(strchr(line, '/') + 1, NULL, 10));
}

static const char *log_of(const struct lit *lit)
{
    return text_format("%s/%sbuild.log", lit->folder, lit->log_prefix);
}

/* If it comes to lit, that only counts its tests. */
static bool succeeds(struct lit *lit, struct command command)
{
    lit->total = 0;
    return !lit_start(lit, command, STRINGS("--show-suites"), log_of(lit), watch).status;
}

bool lit_count(struct lit *lit, struct diag *diag)
{
    return succeeds(lit, lit->command) || lit_failed_to_start(lit, log_of(lit), diag);
}

/* A check target that starts lit more than once, or does more, is left to Ninja. */
void lit_find_command(struct lit *lit)
{
    struct strings lines =
        ninja_commands(lit->plan->ninja, lit->run->folder, lit->run->target, false);
    size_t starts = 0;
    bool is_all = false;
    struct command command = {0};
    LIST_EACH (line, lines) {
        if (!strstr(*line, "lit"))
            continue;
        struct command found = ninja_command_parse(*line, &is_all);
        LIST_EACH (word, found.argv)
            starts += lit_is_script(*word) && word < found.argv.items + 2;
        command = line == lines.items + lines.count - 1 && is_all ? found : command;
    }
    lit->command = starts == 1 ? command : (struct command){0};
}

static struct command ninja_for(const struct lit *lit, const char *folder, const char *flag,
                                struct strings targets)
{
    struct command command = {STRINGS(lit->plan->ninja, "-C", folder,
                                      text_format("-j%ld", plan_ninja_jobs(lit->plan)), flag)};
    strings_add_all(&command.argv, targets);
    return command;
}

static const char *dry_run(const struct lit *lit, struct strings targets)
{
    struct command command = ninja_for(lit, lit->run->folder, "-n", targets);
    return process_capture(&command).output;
}

struct strings lit_targets(const struct plan *plan, const struct graph *graph,
                           struct strings components)
{
    struct strings targets = {0};
    LIST_EACH (run, plan->test_runs)
        if (strings_have(components, run->component) && text_equal(run->folder, graph->folder))
            strings_add_all(&targets, graph_needs_of(graph, run->target));
    return targets;
}

/* `needs` is empty if only the check target itself can build these tests. */
static bool build(struct lit *lit, const struct graph *graph, struct strings needs,
                  struct strings components, struct diag *diag)
{
    struct strings targets = lit_targets(lit->plan, graph, components);
    bool ok = !targets.count || succeeds(lit, ninja_for(lit, graph->folder, "-k0", targets));
    if (!needs.count)
        ok = succeeds(lit, lit_through_ninja(lit, plan_ninja_jobs(lit->plan)));
    /* The failure may be another component's, and is then for that one to report. */
    if (ok || (needs.count && strstr(dry_run(lit, needs), NINJA_IS_IDLE)))
        return true;
    if (supervise_stop_signal())
        return lit_failed_to_start(lit, log_of(lit), diag);
    lit->say(text_format("the tests of %s failed to build in parallel; trying once more, serially",
                         lit->run->component));
    return succeeds(lit, lit_through_ninja(lit, 1)) || lit_failed_to_start(lit, log_of(lit), diag);
}

bool lit_build(struct lit *lit, struct strings others, struct diag *diag)
{
    const struct plan *plan = lit->plan;
    const char *stage = plan_last_stage(plan)->folder;
    int ninja = lit_lock(lit, NINJA_LOCK, LOCK_EX);
    bool ok = visit_recover(stage, plan->source, diag);
    lit_find_command(lit);
    struct graph graph = graph_read_edges(lit->run->folder);
    struct strings needs = lit->command.argv.count ? graph_needs_of(&graph, lit->run->target)
                                                   : (struct strings){0},
                   components = STRINGS(lit->run->component);
    strings_add_all(&components, others);
    const char *work = needs.count ? dry_run(lit, needs) : NULL;
    if (ok && !(work && strstr(work, NINJA_IS_IDLE))) {
        int folder = lit_lock_folder(lit, !work || strstr(work, "Linking") ? LOCK_EX : LOCK_SH);
        ok = visit_begin(stage, plan->source, diag) &&
             build(lit, &graph, needs, components, diag) && stage_fill_empty_depfiles(stage, diag);
        ok = visit_end(stage, plan->source, diag) && ok;
        close(folder);
        lit_find_command(lit); /* Ninja may have run CMake again */
    }
    ok = ok && site_amend(lit->run, plan->llvm_version, diag);
    close(ninja);
    lit->total = 0;
    return ok;
}
