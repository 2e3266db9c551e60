#include "model/record.h"

#include "os/stored.h"

#include <sys/param.h>

static const struct field part_fields[] = {
    FIELD(part, source), FIELD(part, members), FIELD(part, precompiled),    FIELD(part, cached),
    FIELD(part, worker), FIELD(part, seconds), FIELD(part, header_seconds), {0},
};

const struct field record_fields[] = {
    FIELD(record, argv),
    LIST_FIELD(record, parts, part_fields),
    FIELD(record, sha256),
    FIELD(record, cpu_seconds),
    FIELD(record, wasted_seconds),
    FIELD(record, header_seconds),
    FIELD(record, launcher_seconds),
    FIELD(record, remote_seconds),
    FIELD(record, waited_seconds),
    FIELD(record, peak_memory),
    {0},
};

struct record *record_read(const char *object, struct diag *diag)
{
    const char *path = text_format("%s" RECORD_SUFFIX, object);
    json_object *json = diag ? stored_read(path, "compile", diag) : stored_peek(path, "compile");
    struct record *record = NEW(struct record);
    fields_read(json, record_fields, record);
    if (record->argv.count && record->parts.count && record->parts.items[0].members.count)
        return record;
    if (json && diag)
        diag_error(diag, path, "this record names no compile");
    return NULL;
}

bool record_write(const char *object, const struct record *record, struct diag *diag)
{
    return stored_write(text_format("%s" RECORD_SUFFIX, object),
                        fields_write(stored_new("compile"), record_fields, record), diag);
}

void record_merge(struct record *record, const struct record *more)
{
    LIST_EACH (part, more->parts)
        *LIST_ADD(record->parts) = *part;
    record->cpu_seconds += more->cpu_seconds;
    record->wasted_seconds += more->wasted_seconds;
    record->header_seconds += more->header_seconds;
    record->remote_seconds += more->remote_seconds;
    record->waited_seconds += more->waited_seconds;
    record->peak_memory = MAX(record->peak_memory, more->peak_memory);
}

struct strings record_members(const struct record *record)
{
    struct strings members = {0};
    LIST_EACH (part, record->parts)
        strings_add_all(&members, part->members);
    return members;
}
