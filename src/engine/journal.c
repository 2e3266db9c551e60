#include "engine/journal.h"

#include "base/fields.h"
#include "model/layout.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static const struct field start_fields[] = {
    FIELD(journal_entry, time),
    FIELD(journal_entry, key),
    FIELD(journal_entry, from_store),
    FIELD(journal_entry, inputs),
    {0},
};

static const struct field end_fields[] = {
    FIELD(journal_entry, time),        FIELD(journal_entry, result),
    FIELD(journal_entry, seconds),     FIELD(journal_entry, cpu_seconds),
    FIELD(journal_entry, peak_memory), {0},
};

const char *step_state_word(enum step_state state)
{
    static const char *const words[] = {"waiting", "started", "done", "failed", "stopped"};
    return words[state];
}

static void add_line(struct journal *journal, json_object *line)
{
    struct journal_entry entry = {json_text(line, "step"), STOPPED};
    while (entry.state && !text_equal(step_state_word(entry.state), json_text(line, "state")))
        entry.state--;
    fields_read(line, entry.state == STARTED ? start_fields : end_fields, &entry);
    if (entry.step && entry.state)
        *LIST_ADD(journal->entries) = entry;
}

bool journal_read(struct journal *journal, const char *work, struct diag *diag)
{
    *journal = (struct journal){.path = path_join(work, JOURNAL_FILE)};
    size_t length;
    char *text = file_read(journal->path, &length);
    if (!text)
        return !path_exists(journal->path) || diag_errno(diag, "read", journal->path);
    const char *end = text + length;
    for (char *newline; (newline = memchr(text, '\n', (size_t)(end - text))); text = newline + 1) {
        *newline = '\0';
        json_object *line = json_parse(text);
        if (json_int(line, "format") > STORED_FORMAT) {
            diag_error(diag, journal->path, "a newer llboot wrote this journal");
            return diag_remedy(diag, "use that llboot, or another work directory");
        }
        add_line(journal, line);
    }
    journal->torn = text < end;
    return true;
}

bool journal_add(struct journal *journal, struct journal_entry entry, struct diag *diag)
{
    entry.time = (double)file_clock() / SECOND;
    *LIST_ADD(journal->entries) = entry;
    if (!journal->path)
        return true;
    json_object *json = json_new();
    json_put_int(json, "format", STORED_FORMAT);
    json_put_text(json, "step", entry.step);
    json_put_text(json, "state", step_state_word(entry.state));
    fields_write(json, entry.state == STARTED ? start_fields : end_fields, &entry);
    const char *line = text_format("%s%s\n", journal->torn ? "\n" : "", json_compact(json));
    int descriptor = open(journal->path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    bool ok = (descriptor >= 0 && file_write_all(descriptor, line, strlen(line)) &&
               fdatasync(descriptor) == 0) ||
              diag_errno(diag, "write", journal->path);
    if (descriptor >= 0)
        close(descriptor);
    journal->torn = !ok;
    return ok;
}

struct step_history journal_history(const struct journal *journal, const char *step)
{
    struct step_history history = {0};
    LIST_EACH (entry, journal->entries) {
        if (!text_equal(entry->step, step))
            continue;
        history.position = (size_t)(entry - journal->entries.items) + 1;
        if (entry->state == STARTED) {
            history.last = *entry;
            history.runs += !entry->from_store;
        }
        history.last.state = entry->state;
        history.last.result = entry->result;
        history.last.peak_memory = entry->peak_memory;
        history.last.seconds = entry->seconds;
        history.last.cpu_seconds = entry->cpu_seconds;
        history.seconds += entry->seconds;
        history.cpu_seconds += entry->cpu_seconds;
        history.peak_memory = MAX(history.peak_memory, entry->peak_memory);
    }
    return history;
}
