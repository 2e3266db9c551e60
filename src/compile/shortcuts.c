#include "compile/shortcuts.h"

#include "base/data.h"
#include "os/path.h"

static bool runs_in(const char *stage)
{
    return stage && text_equal(path_real("."), path_real(stage));
}

static const struct node *entry_of(const char *kind)
{
    return node_get(data_yaml("stages/shortcuts.yaml"), kind);
}

static struct strings throwaway_flags(const char *kind, const struct invocation *invocation)
{
    const struct node *entry = entry_of(kind);
    return invocation->source && strings_match(node_words(entry, "objects"), invocation->object)
               ? node_words(entry, "flags")
               : (struct strings){0};
}

/* With shared libraries little code is linked twice, so machine code is not worth making. Objects
 * from before `shared` was set may still have some, which no link should then take. */
static bool takes_fat_flag(const struct launcher_settings *settings,
                           const struct invocation *invocation)
{
    if (invocation->source)
        return !settings->shared;
    return settings->shared ||
           strings_match(node_words(entry_of("fat-lto"), "programs"), invocation->object);
}

struct strings shortcut_flags(const struct launcher_settings *settings,
                              const struct invocation *invocation)
{
    if (text_equal(invocation->compiler, settings->throwaway_gcc))
        return throwaway_flags("throwaway-gcc", invocation);
    if (runs_in(settings->instrumented))
        return throwaway_flags("instrumented", invocation);
    if (runs_in(settings->fat_lto) && strings_have(invocation->flags, "-flto=thin") &&
        takes_fat_flag(settings, invocation))
        return STRINGS(FAT_LTO_FLAG);
    return (struct strings){0};
}
