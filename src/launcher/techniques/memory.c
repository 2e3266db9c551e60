/* A compile that was killed for memory runs again, alone. Several files are better split, unless
 * that would change what ships. */
#include "launcher/techniques/all.h"

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    struct outcome outcome = chain_compile(launch, unit, next);
    if (failure_of(&outcome) != FAILURE_MEMORY || (unit->members.count > 1 && !launch->stage.exact))
        return outcome;
    unit->memory = launch->settings.memory;
    return chain_compile(launch, unit, next);
}

const struct technique memory_technique = {"memory", .compile = compile};
