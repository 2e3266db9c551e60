#include "report/replay/replay.h"

#include "base/table.h"
#include "base/units.h"

/* Of the whole wait. Shorter links of the critical path are only in the JSON. */
#define SMALLEST_SHARE 0.01

static const char *time_in(json_object *entry, const char *key)
{
    return duration_text(json_number(entry, key));
}

const char *replay_text(json_object *replay, bool markdown)
{
    struct buffer text = {0};
    long long cores = json_int(replay, "cores");
    buffer_format(&text, "Replayed on %lld core%s with %s, the build takes %s.\n", cores,
                  plural((size_t)cores), size_text(json_int(replay, "memory")),
                  time_in(replay, "seconds"));
    struct strings left_out = json_strings(replay, "left_out");
    if (left_out.count)
        buffer_format(&text, "That leaves out what is not finished: %s.\n",
                      strings_summary(left_out));

    struct table steps = {.align = "lrr"}, path = {.align = "llrrr"};
    TABLE_ROW(steps, "step", "starts", "takes");
    JSON_EACH (step, json_get(replay, "steps"))
        TABLE_ROW(steps, json_text(step, "id"), time_in(step, "start"), time_in(step, "seconds"));
    TABLE_ROW(path, "step", "job", "waits its turn", "starts", "takes");
    JSON_EACH (job, json_get(replay, "critical_path"))
        if (json_number(job, "waited") + json_number(job, "seconds") >=
            SMALLEST_SHARE * json_number(replay, "seconds"))
            TABLE_ROW(path, json_text(job, "step"), json_text(job, "job"), time_in(job, "waited"),
                      time_in(job, "start"), time_in(job, "seconds"));
    buffer_add(&text, "\n");
    table_render(&steps, markdown, &text);
    buffer_add(&text, "\nThe critical path:\n\n");
    table_render(&path, markdown, &text);
    return text.data;
}
