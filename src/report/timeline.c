#include "report/timeline.h"

#include "engine/journal.h"
#include "os/file.h"
#include "os/path.h"
#include "report/progress.h"

#include <stdlib.h>
#include <sys/param.h>

struct sample {
    long long time, bytes;
};

struct samples {
    struct sample *items;
    size_t count, capacity;
};

static struct samples read_samples(const char *work)
{
    struct samples samples = {0};
    char *cursor = file_read(path_join(work, MEMORY_FILE), NULL), *line;
    if (!cursor || !text_equal(text_next_line(&cursor), MEMORY_HEADER))
        return samples;
    while ((line = text_next_line(&cursor))) {
        long long time = strtoll(line, &line, 10);
        *LIST_ADD(samples) = (struct sample){time, strtoll(line, NULL, 10)};
    }
    return samples;
}

/* NULL if it was killed, or still runs. */
static const struct journal_entry *end_of(const struct journal *journal,
                                          const struct journal_entry *start)
{
    for (const struct journal_entry *next = start + 1;
         next < journal->entries.items + journal->entries.count; next++)
        if (text_equal(next->step, start->step))
            return next->state == STARTED ? NULL : next;
    return NULL;
}

/* Until the samples break off. */
static double seconds_sampled(struct samples samples, double began)
{
    enum { LONGEST_GAP = 15 };
    double end = began;
    LIST_EACH (sample, samples)
        if ((double)sample->time > end && (double)sample->time < end + LONGEST_GAP)
            end = (double)sample->time;
    return end - began;
}

json_object *timeline_of(const char *work)
{
    json_object *timeline = json_new(), *runs = json_put_array(timeline, "runs"),
                *memory = json_put_array(timeline, "memory");
    struct journal journal = {0};
    journal_read(&journal, work, &(struct diag){0});
    struct samples samples = read_samples(work);
    /* The clock shows the time without the pauses, and `offset` is what it leaves out. */
    double clock = 0, offset = 0;
    size_t taken = 0;
    LIST_EACH (entry, journal.entries) {
        if (entry->state != STARTED || entry->from_store)
            continue;
        const struct journal_entry *end = end_of(&journal, entry);
        double seconds = end ? end->seconds : seconds_sampled(samples, entry->time);
        /* 0.1.0 ran one step at a time, and its times have whole seconds. */
        if (entry->time - offset > clock || !entry->key)
            offset = entry->time - clock;
        double start = MAX(0, entry->time - offset);
        clock = MAX(clock, start + seconds);
        for (; taken < samples.count && (double)samples.items[taken].time <= offset + clock;
             taken++) {
            json_object *point = json_append_object(memory);
            json_put_seconds(point, "at", MAX(start, (double)samples.items[taken].time - offset));
            json_put_int(point, "bytes", samples.items[taken].bytes);
        }
        json_object *run = json_append_object(runs);
        json_put_text(run, "step", entry->step);
        json_put_text(run, "state", end ? step_state_word(end->state) : "unfinished");
        json_put_seconds(run, "start", start);
        json_put_seconds(run, "seconds", seconds);
    }
    json_put_seconds(timeline, "seconds", clock);
    return timeline;
}
