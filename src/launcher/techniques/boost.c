#include "launcher/techniques/boost.h"

#include "engine/tell.h"
#include "launcher/techniques/all.h"
#include "os/path.h"

#include <unistd.h>

const char *boosted_path(const struct invocation *invocation)
{
    return text_format("%s/" BOOSTED_PREFIX "-%s", path_parent(invocation->compiler),
                       invocation->compiler_id);
}

/* Any failure but a rejected source or a kill is believed only from clang itself. */
static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    const char *boosted = boosted_path(&launch->invocation);
    if (!path_is_program(boosted))
        return chain_compile(launch, unit, next);
    launch->program = boosted;
    struct outcome outcome = chain_compile(launch, unit, next);
    launch->program = NULL;
    if (failure_of(&outcome) != FAILURE_CRASH && failure_of(&outcome) != FAILURE_MACHINE)
        return outcome;

    outcome = chain_compile(launch, unit, next);
    if (outcome.status == 0 && unlink(boosted) == 0)
        tell(text_format("llboot: warning: the boosted clang failed on %s and the plain one did "
                         "not, so the plain one does the rest",
                         launch->invocation.source));
    return outcome;
}

const struct technique boost_technique = {"boost", .compile = compile};
