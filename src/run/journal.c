#include "run/journal.h"

#include "os/file.h"
#include "os/path.h"
#include "os/store.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

bool journal_read(struct journal *journal, const char *work, struct diag *diag)
{
    *journal =
        (struct journal){.path = path_join(work, "journal.jsonl"), .records = json_new_array()};
    size_t length;
    char *line = file_read(journal->path, &length);
    if (!line)
        return !path_exists(journal->path) || diag_errno(diag, "read", journal->path);
    const char *end = line + length;
    for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))); line = newline + 1) {
        *newline = '\0';
        json_object *record = json_parse(line);
        if (json_int(record, "format") > STORE_FORMAT) {
            diag_error(diag, journal->path, "a newer llboot wrote this journal");
            return diag_remedy(diag, "use that llboot, or another work directory");
        }
        if (json_text(record, "step") && json_text(record, "state"))
            json_object_array_add(journal->records, json_object_get(record));
    }
    journal->torn = line < end;
    return true;
}

static json_object *new_record(struct journal *journal, const char *step, const char *state)
{
    json_object *record = json_append_object(journal->records);
    json_put_int(record, "format", STORE_FORMAT);
    json_put_text(record, "step", step);
    json_put_text(record, "state", state);
    json_put_int(record, "time", time(NULL));
    return record;
}

static bool append(struct journal *journal, json_object *record, struct diag *diag)
{
    const char *line = text_format("%s%s\n", journal->torn ? "\n" : "", json_compact(record));
    int descriptor = open(journal->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    bool ok = (descriptor >= 0 && file_write_all(descriptor, line, strlen(line)) &&
               fdatasync(descriptor) == 0) ||
              diag_errno(diag, "write", journal->path);
    if (descriptor >= 0)
        close(descriptor);
    journal->torn = !ok;
    return ok;
}

bool journal_start(struct journal *journal, const char *step, json_object *inputs,
                   struct diag *diag)
{
    json_object *record = new_record(journal, step, "started");
    json_put(record, "inputs", inputs);
    return append(journal, record, diag);
}

bool journal_end(struct journal *journal, const char *step, const char *state,
                 const struct outcome *outcome, struct diag *diag)
{
    json_object *record = new_record(journal, step, state);
    json_put_seconds(record, "seconds", outcome->seconds);
    json_put_seconds(record, "cpu_seconds", outcome->cpu_seconds);
    json_put_int(record, "peak_memory", outcome->peak_memory);
    return append(journal, record, diag);
}

struct step_history journal_history(const struct journal *journal, const char *step)
{
    struct step_history history = {0};
    JSON_EACH (record, journal->records) {
        if (!text_equal(json_text(record, "step"), step))
            continue;
        history.state = json_text(record, "state");
        history.position = record_index + 1;
        history.time = json_int(record, "time");
        if (text_equal(history.state, "started")) {
            history.inputs = json_get(record, "inputs");
            history.runs++;
        }
        history.seconds += json_number(record, "seconds");
        history.cpu_seconds += json_number(record, "cpu_seconds");
        history.peak_memory = MAX(history.peak_memory, json_int(record, "peak_memory"));
    }
    return history;
}
