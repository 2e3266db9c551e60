/* The step stageN.fit refuses a profile whose functions are not those of this source and these
 * flags. clang passes over a function that has changed since its profile was made, with a warning
 * at most. Here a few files are compiled to IR, which shows how many functions got their counts. */
#include "steps/action.h"

#include "base/data.h"
#include "engine/explain.h"
#include "engine/fan_out.h"
#include "engine/tell.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/compare/objects.h"
#include "steps/compare/replay.h"
#include "steps/optimize/train.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A sparse profile leaves out what never ran, so few functions need to be in it. */
enum { LEAST_PERCENT_COUNTED = 10, MOST_PERCENT_CHANGED = 3 };

struct fit {
    atomic_size_t functions, counted, changed;
};

struct trial {
    struct replay replay;
    struct strings objects;
    struct fit *fit; /* shared by the workers */
};

static struct strings sampled_objects(const char *ninja)
{
    const struct node *table = node_get(data_yaml("stages/training.yaml"), "fit");
    struct strings all = objects_of_target(ninja, "clang"), patterns = node_words(table, "objects"),
                   busy = {0};
    LIST_EACH (object, all)
        if (strings_match(patterns, *object))
            strings_add(&busy, *object);
    return objects_sample(busy, strtoul(node_text(table, "files"), NULL, 10));
}

static bool add_object(const void *context, size_t index, struct diag *diag)
{
    const struct trial *trial = context;
    const struct replay *replay = &trial->replay;
    struct fit *fit = trial->fit;
    const struct record *record = record_read(trial->objects.items[index], diag);
    if (!record)
        return false;
    struct launch launch = replay_launch(replay, record, replay->previous);
    LIST_EACH (flag, launch.invocation.flags)
        if (text_equal(*flag, "-w")) /* no later flag brings the warnings back */
            *flag = "-Wno-everything";
    const char *source = record->parts.items[0].source,
               *output = text_format("%s/%zu.ll", replay->scratch, index);
    struct outcome outcome = launch_run(
        &launch, invocation_command(&launch.invocation, source, output, NULL), launch.peak_before);
    char *cursor = outcome.status ? NULL : file_read(output, NULL);
    if (!cursor)
        return diag_error(diag, NULL, "%s does not compile with the profile:\n%s", source,
                          explain_excerpt(outcome.output));
    for (const char *line; (line = text_next_line(&cursor));) {
        fit->functions += text_starts(line, "define ");
        fit->counted += text_starts(line, "define ") && strstr(line, " !prof ");
    }
    for (const char *line; (line = text_next_line(&outcome.output));)
        fit->changed += strstr(line, "(hash mismatch)") != NULL;
    return true;
}

static enum exit_code conclude(const struct fit *fit, const char *users_file, struct diag *diag)
{
    const char *figures =
        text_format("of %zu functions that were tried, %zu are in it, and %zu have changed since",
                    fit->functions, fit->counted, fit->changed);
    if (fit->counted && fit->counted * 100 >= fit->functions * LEAST_PERCENT_COUNTED &&
        fit->changed * 100 <= (fit->counted + fit->changed) * MOST_PERCENT_CHANGED) {
        tell(text_format("the profile fits: %s", figures));
        return EXIT_OK;
    }
    diag_error(diag, users_file, "the profile is stale: %s", figures);
    diag_remedy(diag, users_file ? "leave --profile out; --optimize pgo then makes a new one"
                                 : "the instrumented stage must be compiled as the last one is: "
                                   "write your own CMake variables as all.NAME");
    return EXIT_CHECK_FAILED;
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    const char *stage = plan_stage(plan, step->stage)->folder, *ninja = plan->ninja;
    struct replay replay = {
        .settings = launcher_settings_of(plan),
        .previous = plan_stage(plan, step->stage)->previous,
        .scratch = path_join(stage, "llboot-fit"),
        .extra_flags = STRINGS("-S", "-emit-llvm", "-fno-lto", "-Wbackend-plugin", "-Wno-error"),
    };
    if (chdir(stage) != 0) {
        diag_errno(diag, "enter", stage);
        return EXIT_FAILED;
    }
    /* Building them, as the stage would anyway, makes the headers that they include. */
    struct strings objects = sampled_objects(ninja), build = STRINGS(ninja);
    strings_add_all(&build, objects);
    strings_add(&build, text_format("-j%lld", plan->jobs));
    struct trial trial = {replay, objects, mem_shared(sizeof(struct fit))};
    bool ok = (!objects.count || training_tool(build, diag)) && folder_make(replay.scratch, diag) &&
              fan_out(objects.count, replay.settings.jobs, add_object, &trial) &&
              tree_remove(replay.scratch, diag);
    return ok ? conclude(trial.fit, plan->optimization.profile, diag) : EXIT_FAILED;
}

const struct action fit_action = {run};
