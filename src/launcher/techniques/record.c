/* Guesses each unit's memory, and adds the finished unit to the object's record. */
#include "launcher/techniques/all.h"

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    unit->memory = launch_expected_peak(launch, unit->members);
    struct outcome outcome = chain_compile(launch, unit, next);
    if (outcome.status == 0)
        *LIST_ADD(launch->record.parts) =
            (struct part){unit->source, unit->members, unit->header, unit->cached, unit->worker};
    return outcome;
}

const struct technique record_technique = {"record", .compile = compile};
