#include "report/timeline.h"

#include "os/file.h"
#include "os/path.h"
#include "run/journal.h"
#include "run/progress.h"

#include <limits.h>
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

json_object *timeline_of(const char *work)
{
    json_object *timeline = json_new(), *runs = json_put_array(timeline, "runs"),
                *memory = json_put_array(timeline, "memory");
    struct journal journal = {0};
    journal_read(&journal, work, &(struct diag){0});
    struct samples samples = read_samples(work);
    double clock = 0;
    size_t taken = 0;
    JSON_EACH (record, journal.records) {
        if (!text_equal(json_text(record, "state"), "started"))
            continue;
        json_object *next = json_at(journal.records, record_index + 1);
        bool ended = next && !text_equal(json_text(next, "state"), "started");
        long long began = json_int(record, "time"),
                  limit = next ? json_int(next, "time") : LLONG_MAX;
        /* A run that was killed, or still goes on, lasts until its last sample. */
        double seconds = ended ? json_number(next, "seconds") : 0;
        for (; taken < samples.count && samples.items[taken].time <= limit; taken++) {
            double offset = (double)MAX(0, samples.items[taken].time - began);
            seconds = ended ? seconds : offset;
            json_object *point = json_append_object(memory);
            json_put_seconds(point, "at", clock + MIN(offset, seconds));
            json_put_int(point, "bytes", samples.items[taken].bytes);
        }
        json_object *run = json_append_object(runs);
        json_put_text(run, "step", json_text(record, "step"));
        json_put_text(run, "state", ended ? json_text(next, "state") : "unfinished");
        json_put_seconds(run, "start", clock);
        json_put_seconds(run, "seconds", seconds);
        clock += seconds;
    }
    json_put_seconds(timeline, "seconds", clock);
    return timeline;
}
