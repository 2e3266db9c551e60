#include "run/progress.h"

#include "base/data.h"
#include "base/units.h"
#include "os/path.h"
#include "os/process.h"
#include "os/store.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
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

struct progress progress_open(const char *work, size_t steps)
{
    return (struct progress){
        .work = work,
        .log = fopen(path_join(work, "logs/build.log"), "ae"),
        .terminal = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb"),
        .steps = steps,
    };
}

static void close_line(struct progress *progress)
{
    if (progress->line_open)
        fputs("\r\033[K", stderr);
    progress->line_open = false;
}

void progress_close(struct progress *progress)
{
    close_line(progress);
    if (progress->log)
        fclose(progress->log);
    unlink(path_join(progress->work, PROGRESS_FILE));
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
    close_line(progress);
    fprintf(stderr, "%s\n", text);
    write_log(progress, text);
    mem_free(text);
}

void progress_begin(struct progress *progress, const char *step, size_t number, const char *reason)
{
    progress->step = step;
    progress->number = number;
    progress->done = progress->total = progress->expected_total = 0;
    progress->cost_done = progress->cost_total = 0;
    progress->started = progress->last_line = clock_seconds();
    progress_say(progress, "[%zu/%zu] %s%s%s", number, progress->steps, step,
                 *reason ? ", again because " : "", reason);
}

static double cost_of(const char *line)
{
    LIST_EACH (entry, data_yaml("stages/costs.yaml")->children)
        if (fnmatch(entry->key, line, 0) == 0)
            return strtod(entry->text, NULL);
    return 0;
}

void progress_expect(struct progress *progress, char *listing)
{
    for (const char *line; (line = text_next_line(&listing));) {
        progress->expected_total += *line == '[';
        progress->cost_total += *line == '[' ? cost_of(line) : 0;
    }
}

void progress_line(void *context, const char *line)
{
    struct progress *progress = context;
    if (text_starts(line, PROGRESS_SHOW))
        progress_say(progress, "%s", line + strlen(PROGRESS_SHOW));
    if (*line != '[')
        return;
    char *end;
    long done = strtol(line + 1, &end, 10);
    long total = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    if (*end != ']' || total <= 0)
        return;
    if (!progress->total || done < progress->done) /* a nested build counts from one again */
        progress->counting_since = progress->total ? clock_seconds() : progress->started;
    progress->cost_done += cost_of(line);
    progress->done = done;
    progress->total = total;
}

static char *describe(const struct progress *progress, double now)
{
    struct buffer text = {0};
    char *elapsed = duration_text(now - progress->started);
    if (progress->total)
        buffer_format(&text, "%ld of %ld done, ", progress->done, progress->total);
    buffer_format(&text, "%s so far", elapsed);
    mem_free(elapsed);
    double counted = now - progress->counting_since;
    if (progress->done && progress->done < progress->total && counted > GUESS_AFTER_SECONDS) {
        /* Ninja's total shrinks a little when a generated file turns out unchanged. */
        bool weighed = progress->counting_since == progress->started &&
                       progress->total <= progress->expected_total &&
                       progress->total >= progress->expected_total / 2 &&
                       progress->cost_done < progress->cost_total;
        double share = weighed ? progress->cost_done / progress->cost_total
                               : (double)progress->done / (double)progress->total;
        char *left = duration_text(counted / share - counted);
        buffer_format(&text, ", about %s left", left);
        mem_free(left);
    }
    return text.data;
}

static void store(const struct progress *progress, const char *text)
{
    struct diag ignored = {0};
    json_object *stored = store_new("progress");
    json_put_text(stored, "step", progress->step);
    json_put_text(stored, "text", text);
    store_write(path_join(progress->work, PROGRESS_FILE), stored, &ignored);
}

void progress_tick(void *context)
{
    struct progress *progress = context;
    double now = clock_seconds();
    char *text = describe(progress, now);
    char *line =
        text_format("[%zu/%zu] %s: %s", progress->number, progress->steps, progress->step, text);
    if (progress->terminal) {
        struct winsize window = {0};
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
        fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
        progress->line_open = true;
    }
    if (now - progress->last_line >= LINE_SECONDS) {
        progress->last_line = now;
        write_log(progress, line);
        if (!progress->terminal)
            fprintf(stderr, "%s\n", line);
    }
    if (now - progress->last_stored >= STORE_SECONDS && now - progress->started >= 1) {
        progress->last_stored = now;
        store(progress, text);
    }
    mem_free(text);
    mem_free(line);
}
