#include "run/progress.h"

#include "base/units.h"
#include "os/path.h"
#include "os/process.h"
#include "os/store.h"
#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { LINE_SECONDS = 60, STORE_SECONDS = 5, GUESS_AFTER_SECONDS = 20 };

#define PROGRESS_SHOW "llboot> "

void progress_show(const char *text)
{
    char *cursor = text_copy(text);
    for (const char *line; (line = text_next_line(&cursor));)
        printf(PROGRESS_SHOW "%s\n", line);
}

void progress_show_messages(struct diag *diag)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    diag_print(diag, stream);
    fclose(stream);
    progress_show(text);
    free(text);
}

void progress_count(size_t done, size_t total)
{
    printf("[%zu/%zu]\n", done, total);
}

/* "stage1" for stage1.build. */
static const char *phase_of(const char *step)
{
    return text_equal(step, "patch") ? "fetch" : text_slice(step, strcspn(step, "."));
}

struct progress progress_open(json_object *plan, bool plain)
{
    const char *work = json_text(plan, "work");
    struct progress progress = {
        .budget = {work, (long)json_int(plan, "jobs"), json_int(plan, "memory")},
        .log = fopen(path_join(work, "logs/build.log"), "ae"),
        .samples = fopen(path_join(work, MEMORY_FILE), "ae"),
        .live = !plain && live_open(),
        .scene = {.title = text_format("LLVM %s: %s", json_text(plan, "llvm_version"),
                                       strings_join(json_strings(plan, "components"), ", ")),
                  .budget = json_int(plan, "memory")},
        .thinlto_folder = plan_thinlto_folder(plan),
        .steps = json_count(json_get(plan, "steps")),
    };
    JSON_EACH (step, json_get(plan, "steps"))
        strings_add_once(&progress.scene.phases, phase_of(json_text(step, "id")));
    if (progress.samples && ftell(progress.samples) == 0)
        fputs(MEMORY_HEADER "\n", progress.samples);
    return progress;
}

void progress_close(struct progress *progress)
{
    if (progress->live)
        live_close();
    LIST_EACH (line, progress->scene.messages)
        fprintf(stderr, "%s\n", *line);
    if (progress->log)
        fclose(progress->log);
    if (progress->samples)
        fclose(progress->samples);
    unlink(path_join(progress->budget.work, PROGRESS_FILE));
}

static void write_log(const struct progress *progress, const char *text)
{
    char stamp[32];
    strftime(stamp, sizeof stamp, "%F %T", localtime(&(time_t){time(NULL)}));
    if (progress->log) {
        fprintf(progress->log, "%s %s\n", stamp, text);
        fflush(progress->log);
    }
}

void progress_say(struct progress *progress, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    write_log(progress, text);
    if (!progress->live)
        fprintf(stderr, "%s\n", text);
    else if (*text)
        strings_add_all(&progress->scene.messages, text_split(text, "\n"));
    else
        strings_add(&progress->scene.messages, "");
}

void progress_begin(struct progress *progress, const char *step, size_t number, const char *reason)
{
    progress->step = step;
    progress->number = number;
    LIST_EACH (phase, progress->scene.phases)
        if (text_equal(*phase, phase_of(step)))
            progress->scene.phase = (size_t)(phase - progress->scene.phases.items);
    progress->done = progress->total = progress->expected_total = 0;
    progress->cost_done = progress->cost_total = 0;
    progress->started = progress->last_line = clock_seconds();
    progress_say(progress, "[%zu/%zu] %s%s%s", number, progress->steps, step,
                 *reason ? ", again because " : "", reason);
}

struct count {
    long done, total; /* the total is 0 for a line that does not count */
};

static struct count count_in(const char *line)
{
    if (*line != '[')
        return (struct count){0};
    char *end;
    long done = strtol(line + 1, &end, 10);
    long total = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    return *end == ']' && total > 0 ? (struct count){done, total} : (struct count){0};
}

void progress_expect(struct progress *progress, const char *folder, char *listing)
{
    progress->stage = (struct costed_stage){folder, text_equal(folder, progress->thinlto_folder)};
    progress->cost_total = cost_of_listing(progress->stage, text_copy(listing));
    /* Not the number of lines: Ninja drops some while a nested build has the console. */
    for (const char *line; (line = text_next_line(&listing));)
        progress->expected_total = MAX(progress->expected_total, count_in(line).total);
}

void progress_line(void *context, const char *line)
{
    struct progress *progress = context;
    if (text_starts(line, PROGRESS_SHOW))
        progress_say(progress, "%s", line + strlen(PROGRESS_SHOW));
    struct count count = count_in(line);
    if (!count.total)
        return;
    if (!progress->total || count.done < progress->done) /* a nested build counts from one again */
        progress->counting_since = progress->total ? clock_seconds() : progress->started;
    if (progress->expected_total)
        progress->cost_done += cost_of_line(progress->stage, line);
    progress->done = count.done;
    progress->total = count.total;
}

double progress_share(const struct progress *progress)
{
    if (!progress->total)
        return -1;
    /* Ninja's total shrinks a little when a generated file turns out unchanged. */
    bool weighed = progress->counting_since == progress->started &&
                   progress->total <= progress->expected_total &&
                   progress->total >= progress->expected_total / 2 &&
                   progress->cost_done < progress->cost_total;
    return weighed ? progress->cost_done / progress->cost_total
                   : (double)progress->done / (double)progress->total;
}

static const char *describe(const struct progress *progress, double now)
{
    struct buffer text = {0};
    if (progress->total)
        buffer_format(&text, "%ld of %ld done, ", progress->done, progress->total);
    buffer_format(&text, "%s so far", duration_text(now - progress->started));
    double counted = now - progress->counting_since, share = progress_share(progress);
    if (share > 0 && share < 1 && counted > GUESS_AFTER_SECONDS)
        buffer_format(&text, ", about %s left", duration_text(counted / share - counted));
    return text.data;
}

/* For `status` and `report`. */
static void store(struct progress *progress, const char *text)
{
    json_object *stored = store_new("progress");
    struct strings running = {0};
    LIST_EACH (job, progress->scene.running)
        strings_add(&running, job->name);
    json_put_text(stored, "step", progress->step);
    json_put_text(stored, "text", text);
    json_put_int(stored, "memory", progress->scene.memory);
    json_put_strings(stored, "running", running);
    store_write(path_join(progress->budget.work, PROGRESS_FILE), stored, &(struct diag){0});
    json_object_object_del(stored, "running");
    mem_free((void *)running.items);
    if (progress->samples) {
        fprintf(progress->samples, "%lld %lld\n", (long long)time(NULL), progress->recent_peak);
        fflush(progress->samples);
    }
    progress->recent_peak = 0;
}

void progress_tick(void *context, long long memory)
{
    struct progress *progress = context;
    struct scene *scene = &progress->scene;
    double now = clock_seconds();
    const char *text = describe(progress, now);
    scene->memory = memory;
    scene->share = progress_share(progress);
    scene->step = text_format("%s: %s", progress->step, text);
    scene->running = admit_list(&progress->budget);
    progress->recent_peak = MAX(progress->recent_peak, memory);
    if (progress->live)
        live_draw(scene);
    if (now - progress->last_line >= LINE_SECONDS) {
        const char *line =
            text_format("[%zu/%zu] %s", progress->number, progress->steps, scene->step);
        progress->last_line = now;
        write_log(progress, line);
        if (!progress->live)
            fprintf(stderr, "%s\n", line);
    }
    if (now - progress->last_stored >= STORE_SECONDS && now - progress->started >= 1) {
        progress->last_stored = now;
        store(progress, text);
    }
    mem_free(scene->running.items);
}
