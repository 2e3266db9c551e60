#include "launcher/invocation.h"

#include <fnmatch.h>

struct invocation invocation_parse(struct strings argv)
{
    struct invocation parsed = {.compiler = argv.items[0], .compiler_id = ""};
    for (size_t i = 1; i < argv.count; i++) {
        const char *word = argv.items[i], *next = argv.items[i + 1];
        if (next && text_equal(word, "-c"))
            parsed.source = argv.items[++i];
        else if (next && text_equal(word, "-o"))
            parsed.object = argv.items[++i];
        else if (next && text_equal(word, "-MF"))
            parsed.depfile = argv.items[++i];
        else if (next && text_equal(word, "-MT"))
            i++;
        else if (text_starts(word, MARKER_COMPILER))
            parsed.compiler_id = text_after(word, MARKER_COMPILER);
        else if (text_starts(word, MARKER_PREFIX))
            parsed.use_pch |= text_equal(word, MARKER_PCH);
        else if (!text_equal(word, "-MD"))
            strings_add(&parsed.flags, word);
    }
    if (!parsed.object)
        parsed.source = NULL;
    parsed.cmake_flags = parsed.flags.count;
    return parsed;
}

static bool has_flag(const struct invocation *invocation, const char *pattern)
{
    LIST_EACH (flag, invocation->flags)
        if (fnmatch(pattern, *flag, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

bool invocation_is_native(const struct invocation *invocation)
{
    return has_flag(invocation, "-m*=native");
}

bool invocation_is_annotated(const struct invocation *invocation)
{
    return has_flag(invocation, "@(-g!(0)|--coverage|-f@(sanitize|profile*generate|xray)*)");
}

bool invocation_is_portable(const struct invocation *invocation)
{
    /* These record paths or columns, read or write further files, or change the language. */
    return !invocation_is_native(invocation) &&
           !has_flag(invocation, "@(-g!(0)|-x*|-include-pch|-Winvalid-pch|--coverage|-save-temps*|"
                                 "-f@(lto|sanitize|profile|xray|modules|openmp|plugin|time-trace)*|"
                                 "@*)");
}

struct strings invocation_start(const struct invocation *invocation, const char *object,
                                const char *depfile)
{
    struct strings argv = STRINGS(invocation->compiler);
    strings_add_all(&argv, invocation->flags);
    if (depfile)
        strings_add_all(&argv, STRINGS("-MD", "-MT", object, "-MF", depfile));
    return argv;
}

struct strings invocation_command(const struct invocation *invocation, const char *source,
                                  const char *object, const char *depfile)
{
    struct strings argv = invocation_start(invocation, object, depfile);
    strings_add_all(&argv, STRINGS("-o", object, "-c", source));
    return argv;
}

bool invocation_can_precompile(const struct invocation *invocation)
{
    /* These put text before the file's first line, or are a project's own precompiled header. */
    LIST_EACH (flag, invocation->flags)
        if (text_starts(*flag, "-include") || text_starts(*flag, "-imacros") ||
            text_starts(*flag, "-x") || text_starts(*flag, "-fmodules") || **flag == '@')
            return false;
    return invocation->use_pch;
}
