#include "launcher/launcher.h"

#include "base/digest.h"
#include "launcher/link.h"
#include "launcher/techniques/all.h"

#include <time.h>

/* clang-format off */
static const struct technique *const techniques[] = {
    /* rewrite the command */
    &shortcuts_technique, &prefix_map_technique, &debug_prefix_map_technique,
    /* partition it */
    &prune_technique, &batch_technique, &record_technique, &pch_technique, &local_pch_technique,
    /* check what comes back */
    &crash_technique, &memory_technique,
    /* execute */
    &ccache_technique, &distcc_technique, &boost_technique, &precompile_technique,
    NULL,
};
/* clang-format on */

static bool is_allowed(const struct launch *launch, const struct technique *technique)
{
    return !technique->changes_bytes || strings_have(launch->stage.techniques, technique->name);
}

struct outcome chain_compile(struct launch *launch, struct unit *unit, chain next)
{
    for (; *next; next++)
        if ((*next)->compile && is_allowed(launch, *next))
            return (*next)->compile(launch, unit, next + 1);
    return launch_run(
        launch, invocation_command(&launch->invocation, unit->source, unit->object, unit->depfile),
        unit->memory);
}

chain chain_after(const struct technique *technique)
{
    chain next = techniques;
    while (*next++ != technique)
        continue;
    return next;
}

static void rewrite(struct launch *launch)
{
    for (chain next = techniques; *next; next++) {
        if (!(*next)->flags || !is_allowed(launch, *next))
            continue;
        struct strings added = (*next)->flags(launch);
        strings_add_all(&launch->record.argv, added);
        strings_add_all(&launch->invocation.flags, added);
    }
}

static struct outcome compile(struct launch *launch)
{
    const struct invocation *invocation = &launch->invocation;
    struct record *record = &launch->record, *before = record_read(invocation->object, NULL);
    launch->peak_before = before ? before->peak_memory : 0;
    struct unit unit = {STRINGS(invocation->source), invocation->source, invocation->object,
                        invocation->depfile};
    struct outcome outcome = chain_compile(launch, &unit, techniques);
    LIST_EACH (part, record->parts)
        if (part->cached) /* which says nothing about what the compile needs */
            record->peak_memory = launch->peak_before;
    record->sha256 = digest_file(invocation->object);
    record->launcher_seconds = (double)clock() / CLOCKS_PER_SEC;
    if (outcome.status == 0 && !record_write(invocation->object, record, &launch->diag))
        outcome.status = EXIT_FAILED;
    return outcome;
}

int launcher_main(const char *work, struct strings argv)
{
    struct launch launch = launch_of(launcher_settings_read(work), argv);
    rewrite(&launch);
    struct outcome outcome = launch.invocation.source ? compile(&launch) : link_program(&launch);
    fputs(outcome.output, stderr);
    diag_print(&launch.diag, stderr);
    return outcome.status;
}
