/* Flags that save time, from stages/shortcuts.yaml. */
#include "launcher/techniques/all.h"

static struct strings flags_for(const struct launch *launch)
{
    const struct invocation *invocation = &launch->invocation;
    struct strings flags = {0};
    LIST_EACH (shortcut, launch->stage.shortcuts)
        if (!launch->nested && shortcut->links == !invocation->source &&
            strings_match(shortcut->outputs, invocation->object) &&
            (!shortcut->with || strings_have(invocation->flags, shortcut->with)))
            strings_add_all(&flags, shortcut->flags);
    return flags;
}

const struct technique shortcuts_technique = {"shortcuts", .changes_bytes = true,
                                              .flags = flags_for};
