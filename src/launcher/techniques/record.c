/* Guesses each unit's memory, and adds the finished unit to the object's record. */
#include "launcher/techniques/all.h"

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    unit->memory = launch_expected_peak(launch, unit->members);
    struct outcome outcome = chain_compile(launch, unit, next);
    if (outcome.status)
        return outcome;
    struct record *record = &launch->record;
    struct part new = {unit->source,          unit->members,
                       unit->header,          unit->cached,
                       unit->worker,          record->cpu_seconds - record->header_seconds,
                       record->header_seconds};
    LIST_EACH (part, record->parts) {
        new.seconds -= part->seconds;
        new.header_seconds -= part->header_seconds;
    }
    *LIST_ADD(record->parts) = new;
    return outcome;
}

const struct technique record_technique = {"record", .compile = compile};
