#include "report/progress.h"

#include "base/units.h"
#include "engine/explain.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "report/live.h"
#include "report/meter.h"
#include "steps/executor.h"

#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { LINE_SECONDS = 60, STORE_SECONDS = 5, NOTABLE_SECONDS = 10 };

struct watched {
    bool running;
    struct meter meter;
    double last_line;
};

struct progress {
    const struct plan *plan;
    struct diag *diag;
    bool plain, begun, live;
    FILE *log, *samples;
    struct watched *steps; /* one for each of the plan's */
    struct strings messages;
    double last_stored;
    long long recent_peak;
};

static void begin(struct progress *progress)
{
    progress->begun = true;
    progress->log = fopen(plan_log(progress->plan, "build"), "ae");
    progress->samples = fopen(path_join(progress->plan->work, MEMORY_FILE), "ae");
    progress->live = !progress->plain && live_open();
    if (progress->samples && ftell(progress->samples) == 0)
        fputs(MEMORY_HEADER "\n", progress->samples);
}

static void write_log(const struct progress *progress, const char *text)
{
    char stamp[32];
    strftime(stamp, sizeof stamp, "%F %T", localtime(&(time_t){time(NULL)}));
    if (progress->log) {
        fprintf(progress->log, "%s %s\n", stamp, text);
        fflush(progress->log);
    }
    if (!progress->live)
        fprintf(stderr, "%s\n", text);
}

static void say(struct progress *progress, const char *text)
{
    write_log(progress, text);
    bool was_keeping = mem_keep(true);
    if (progress->live)
        strings_add_all(&progress->messages, *text ? text_split(text, "\n") : STRINGS(""));
    mem_keep(was_keeping);
}

static const char *numbered(const struct plan *plan, const struct step *step)
{
    return text_format("[%zu/%zu] %s", (size_t)(step - plan->steps.items) + 1, plan->steps.count,
                       step->id);
}

static struct costed_stage costed(const struct plan *plan, const struct step *step)
{
    const struct stage *stage = plan_stage(plan, step->stage);
    if (!stage)
        return (struct costed_stage){plan->work};
    /* An early stage builds next to nothing of compiler-rt. */
    static const char *early[] = {"libcxx", NULL};
    return (struct costed_stage){
        stage->folder, stage->final && strings_have(plan->optimization.ways, "thinlto"),
        stage->final ? stage->runtimes
                     : (struct strings){early, strings_have(stage->runtimes, *early)}};
}

/* llboot's own steps have said what is wrong. */
static void explain_failure(struct progress *progress, const struct event *event)
{
    const struct plan *plan = progress->plan;
    const char *id = event->step->id, *path = plan_log(plan, id), *log = file_read(path, NULL);
    int status = event->outcome.status;
    if (status == 0 || (action_of(event->step)->run && status <= EXIT_CHECK_FAILED)) {
        say(progress, text_format("llboot: %s did not pass; its log is %s", id, path));
    } else {
        say(progress, plan_in_users_paths(plan, explain_excerpt(log ? log : "")));
        say(progress, text_format("llboot: error: %s failed; its full log is %s", id, path));
        explain_cause(log ? log : "", progress->diag);
    }
    if (!action_of(event->step)->run || (status != EXIT_BAD_INPUT && status != EXIT_CHECK_FAILED))
        explain_full_disks(STRINGS(plan->work, path_temporary_folder()), progress->diag);
}

static const char *phase_of(const struct step *step)
{
    return step->kind == STEP_PATCH                    ? step_kinds[STEP_FETCH].name
           : step->stage && step->kind != STEP_PROFILE ? step->stage
                                                       : step_kinds[step->kind].name;
}

static struct scene scene_of(const struct progress *progress, long long memory)
{
    const struct plan *plan = progress->plan;
    struct scene scene = {
        .title =
            text_format("LLVM %s: %s", plan->llvm_version, strings_join(plan->components, ", ")),
        .memory = memory,
        .budget = plan->memory,
        .running = budget_holders(&(struct budget){plan->work, (long)plan->jobs, plan->memory}),
        .messages = progress->messages,
    };
    LIST_EACH (step, plan->steps) {
        const struct watched *watched = &progress->steps[step - plan->steps.items];
        strings_add_once(&scene.phases, phase_of(step));
        if (!watched->running)
            continue;
        scene.phase = scene.steps.count ? scene.phase : scene.phases.count - 1;
        *LIST_ADD(scene.steps) = (struct scene_step){step->id, meter_text(&watched->meter),
                                                     meter_share(&watched->meter)};
    }
    return scene;
}

static void store(struct progress *progress, const struct scene *scene)
{
    json_object *stored = stored_new("progress"), *steps = json_put_object(stored, "steps");
    LIST_EACH (step, scene->steps)
        json_put_text(steps, step->id, step->text);
    stored_write(path_join(progress->plan->work, PROGRESS_FILE), stored, &(struct diag){0});
    if (progress->samples) {
        fprintf(progress->samples, "%lld %lld\n", (long long)time(NULL), progress->recent_peak);
        fflush(progress->samples);
    }
    progress->recent_peak = 0;
}

static void tick(struct progress *progress, long long memory)
{
    const struct plan *plan = progress->plan;
    struct scene scene = scene_of(progress, memory);
    double now = clock_seconds(), longest = 0;
    progress->recent_peak = MAX(progress->recent_peak, memory);
    if (progress->live)
        live_draw(&scene);
    LIST_EACH (step, plan->steps) {
        struct watched *watched = &progress->steps[step - plan->steps.items];
        if (!watched->running)
            continue;
        longest = MAX(longest, now - watched->meter.started);
        if (now - watched->last_line >= LINE_SECONDS) {
            watched->last_line = now;
            write_log(progress,
                      text_format("%s: %s", numbered(plan, step), meter_text(&watched->meter)));
        }
    }
    if (now - progress->last_stored >= STORE_SECONDS && longest >= 1) {
        progress->last_stored = now;
        store(progress, &scene);
    }
}

static void follow(struct progress *progress, const struct event *event)
{
    const struct plan *plan = progress->plan;
    struct watched *watched = &progress->steps[event->step - plan->steps.items];
    if (event->kind == EVENT_STARTED) {
        double now = clock_seconds();
        *watched = (struct watched){true, {costed(plan, event->step), .started = now}, now};
        say(progress, text_format("%s%s%s", numbered(plan, event->step),
                                  *event->text ? ", again because " : "", event->text));
    } else if (event->kind == EVENT_EXPECTED) {
        meter_expect(&watched->meter, event->text);
    } else if (event->kind == EVENT_OUTPUT) {
        meter_read(&watched->meter, event->text);
    } else if (event->kind == EVENT_USAGE) {
        char *rest;
        double finished = strtod(event->text, &rest);
        meter_note_cpu(&watched->meter, finished, strtod(rest, NULL), clock_seconds());
    } else {
        watched->running = false;
    }
    if (event->kind == EVENT_DONE && event->outcome.seconds >= NOTABLE_SECONDS)
        say(progress,
            text_format("%s took %s", event->step->id, duration_text(event->outcome.seconds)));
}

/* This runs for hours, so each event has a scope of its own. */
static void hear(void *context, const struct event *event)
{
    struct progress *progress = context;
    if (!progress->begun)
        begin(progress);
    if (event->kind == EVENT_FAILED)
        explain_failure(progress, event);
    void *scope = mem_scope_begin();
    if (event->kind == EVENT_TICK)
        tick(progress, event->outcome.peak_memory);
    else if (event->kind == EVENT_NOTE)
        say(progress, event->text);
    else
        follow(progress, event);
    mem_scope_end(scope);
}

struct listener progress_open(const struct plan *plan, bool plain, struct diag *diag)
{
    struct progress *progress = NEW(struct progress);
    *progress = (struct progress){
        plan, diag, plain, .steps = mem_alloc((plan->steps.count + 1) * sizeof(struct watched))};
    return (struct listener){progress, hear};
}

void progress_close(struct listener listener)
{
    const struct progress *progress = listener.context;
    if (progress->live)
        live_close();
    LIST_EACH (line, progress->messages)
        fprintf(stderr, "%s\n", *line);
    if (progress->log)
        fclose(progress->log);
    if (progress->samples)
        fclose(progress->samples);
    if (progress->begun)
        unlink(path_join(progress->plan->work, PROGRESS_FILE));
}
