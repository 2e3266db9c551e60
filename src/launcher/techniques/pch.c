#include "launcher/techniques/pch.h"

#include "base/digest.h"
#include "launcher/includes.h"
#include "launcher/techniques/all.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"

#include <string.h>

static const char *flags_digest(const struct invocation *invocation, size_t count)
{
    struct strings flags = {0};
    for (size_t i = 0; i < count; i++)
        if (!text_starts(invocation->flags.items[i], "-I"))
            strings_add(&flags, invocation->flags.items[i]);
    return digest_short(strings_join(flags, "\n"));
}

const char *pch_family(const struct invocation *invocation)
{
    return flags_digest(invocation, invocation->cmake_flags);
}

const char *pch_sets_path(const char *stage, const char *family)
{
    return text_format("%s/" PCH_FOLDER "/%s.json", stage, family);
}

static const char *header_text(struct headers roots)
{
    struct buffer text = {0};
    LIST_EACH (root, roots)
        buffer_format(&text, *(*root)->path == '<' ? "#include %s\n" : "#include \"%s\"\n",
                      (*root)->path);
    return buffer_text(&text);
}

/* An edited header, another compiler or an include that resolves elsewhere gives another name. */
static const char *stem_for(const struct invocation *invocation, struct headers contents)
{
    struct buffer key = {0};
    buffer_format(&key, "%s %s\n", flags_digest(invocation, invocation->flags.count),
                  invocation->compiler_id);
    LIST_EACH (header, contents)
        buffer_format(&key, "%s %lld %lld\n", (*header)->path, (*header)->size, (*header)->time);
    return path_absolute(digest_short(key.data), PCH_FOLDER);
}

/* Empty unless the files include every header of the set. */
static struct headers roots_among(json_object *set, struct map leading)
{
    struct headers roots = {0};
    JSON_EACH (name, json_get(set, "headers")) {
        struct header *header = map_get(leading, json_object_get_string(name));
        if (!header)
            return (struct headers){0};
        *LIST_ADD(roots) = header;
    }
    return roots;
}

static bool has_sibling(const char *header, const char *suffix)
{
    return path_exists(text_format("%.*s%s", (int)(strlen(header) - strlen(".h")), header, suffix));
}

/* The best one for these files that the compiler has not rejected; NULL if there is none. */
static const char *choose(struct launch *launch, struct strings members)
{
    const struct invocation *invocation = &launch->invocation;
    json_object *stored = invocation_can_precompile(invocation)
                              ? stored_peek(pch_sets_path(".", pch_family(invocation)), "headers")
                              : NULL;
    if (!stored)
        return NULL;
    struct header_cache *cache = NEW(struct header_cache);
    struct search *search = search_for(cache, invocation->flags);
    struct headers files = {0};
    LIST_EACH (member, members)
        *LIST_ADD(files) = header_at(cache, path_absolute(*member, NULL));
    struct headers leading = headers_leading(search, files), all = headers_reachable(search, files);
    struct map is_leading = {0};
    LIST_EACH (header, leading)
        map_put(&is_leading, (*header)->path, *header);

    JSON_EACH (set, json_get(stored, "sets")) {
        struct headers roots = roots_among(set, is_leading);
        struct headers contents = headers_reachable(search, roots);
        if (!roots.count || headers_order_matters(search, contents, all))
            continue;
        const char *header = text_format("%s.h", stem_for(invocation, contents));
        if (!has_sibling(header, ".failed"))
            return file_write(header, header_text(roots), &launch->diag) ? header : NULL;
    }
    return NULL;
}

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    struct outcome outcome;
    do {
        unit->header = choose(launch, unit->members);
        if (launch->diag.failed)
            return (struct outcome){.status = EXIT_FAILED, .output = ""};
        outcome = chain_compile(launch, unit, next);
    } while (outcome.status && unit->header && has_sibling(unit->header, ".failed"));
    if (!outcome.status || !unit->header)
        return outcome;

    /* A file's errors are those that it has on its own. Several files go back, to be split. */
    enum failure failure = failure_of(&outcome);
    bool by_chance = failure == FAILURE_MEMORY || failure == FAILURE_MACHINE;
    if ((by_chance && launch->stage.exact) ||
        (unit->members.count > 1 && has_sibling(unit->header, ".pch")))
        return outcome;
    unit->header = NULL;
    return chain_compile(launch, unit, next);
}

/* Other nodes can use no precompiled header, and an object must not depend on who made it. */
static struct outcome compile_if_local(struct launch *launch, struct unit *unit, chain next)
{
    return (invocation_is_portable(&launch->invocation) ? chain_compile : compile)(launch, unit,
                                                                                   next);
}

const struct technique pch_technique = {"pch", .changes_bytes = true, .compile = compile};
const struct technique local_pch_technique = {"pch where no worker could serve",
                                              .changes_bytes = true, .compile = compile_if_local};
