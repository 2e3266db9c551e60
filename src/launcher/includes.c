#include "launcher/includes.h"

#include "os/file.h"
#include "os/path.h"

#include <string.h>

struct search {
    struct header_cache *cache;
    struct strings folders;
    struct map found; /* by name */
};

static struct header missing;

struct search *search_for(struct header_cache *cache, struct strings flags)
{
    struct strings folders = {0}, system = {0};
    const char *previous = "";
    LIST_EACH (flag, flags) {
        if (text_equal(previous, "-isystem"))
            strings_add(&system, *flag);
        else if (text_equal(previous, "-I"))
            strings_add(&folders, *flag);
        else if (text_starts(*flag, "-I") && !text_equal(*flag, "-I"))
            strings_add(&folders, text_after(*flag, "-I"));
        previous = *flag;
    }
    strings_add_all(&folders, system);
    const char *key = strings_join(folders, "\n");
    struct search *search = map_get(cache->searches, key);
    if (!search) {
        search = NEW(struct search);
        *search = (struct search){.cache = cache, .folders = folders};
        map_put(&cache->searches, key, search);
    }
    return search;
}

struct header *header_at(struct header_cache *cache, const char *path)
{
    struct header *header = map_get(cache->by_path, path);
    if (header)
        return header;
    header = NEW(struct header);
    *header = (struct header){.path = text_copy(path),
                              .id = cache->all.count,
                              .size = file_size(path),
                              .time = file_time(path)};
    /* Tables are large, and only ever read by the header that sets their macros. */
    if (!include_is_table(path))
        header->directives = directives_of_file(path);
    header->directives.guarded |= *path == '<';
    map_put(&cache->by_path, header->path, header);
    *LIST_ADD(cache->all) = header;
    return header;
}

/* The cache also knows each spelling of a path, and those that lead nowhere. */
static struct header *header_in(struct header_cache *cache, const char *folder, int length,
                                const char *name)
{
    char *spelling = text_format("%.*s/%s", length, folder, name);
    struct header *header = map_get(cache->by_path, spelling);
    if (header) {
        mem_free(spelling);
    } else {
        const char *path = path_exists(spelling) && !path_is_folder(spelling)
                               ? path_absolute(spelling, NULL)
                               : NULL;
        header = path && !map_get(cache->hidden, path) ? header_at(cache, path) : &missing;
        map_put(&cache->by_path, spelling, header);
    }
    return header;
}

struct header *header_included(struct search *search, const struct header *includer,
                               const struct include *include)
{
    const char *name = include->name;
    if (*name == '/')
        return header_at(search->cache, name);
    struct header *header = &missing;
    if (include->quoted)
        header = header_in(search->cache, includer->path,
                           (int)(path_name(includer->path) - includer->path - 1), name);
    if (header == &missing && !(header = map_get(search->found, name))) {
        header = &missing;
        LIST_EACH (folder, search->folders)
            if (header == &missing)
                header = header_in(search->cache, *folder, (int)strlen(*folder), name);
        /* <cassert> is meant to be read again each time. */
        if (header == &missing && !strpbrk(name, "./") && !text_equal(name, "cassert"))
            header = header_at(search->cache, text_format("<%s>", name));
        map_put(&search->found, name, header);
    }
    return header == &missing ? NULL : header;
}

static bool first_visit(const struct search *search, struct header *header)
{
    bool first = header->visit != search->cache->visits;
    header->visit = search->cache->visits;
    return first;
}

static void add_leading(struct search *search, const struct header *file, struct headers *found)
{
    LIST_EACH (include, file->directives.includes) {
        struct header *header = include->leading ? header_included(search, file, include) : NULL;
        /* A file with no guard is code of the includer's own, and so may be one not yet there. */
        if (!include->leading || (header ? !header->directives.guarded : include->quoted))
            return;
        if (header && first_visit(search, header)) {
            *LIST_ADD(*found) = header;
            add_leading(search, header, found);
        }
    }
}

struct headers headers_leading(struct search *search, struct headers files)
{
    struct headers found = {0};
    search->cache->visits++;
    LIST_EACH (file, files)
        add_leading(search, *file, &found);
    return found;
}

static void add_reachable(struct search *search, struct header *file, struct headers *found)
{
    if (!file || !first_visit(search, file))
        return;
    *LIST_ADD(*found) = file;
    LIST_EACH (include, file->directives.includes)
        add_reachable(search, header_included(search, file, include), found);
}

struct headers headers_reachable(struct search *search, struct headers files)
{
    struct headers found = {0};
    search->cache->visits++;
    LIST_EACH (file, files)
        add_reachable(search, *file, &found);
    return found;
}

static bool reaches_definition(struct search *search, struct header *header, const char *macro)
{
    struct headers reached = headers_reachable(search, (struct headers){&header, 1, 1});
    LIST_EACH (other, reached)
        if (*other != header && strings_have((*other)->directives.defined, macro))
            return true;
    return false;
}

/* The system's headers are not read, so assume that they test what they are known to. */
static bool steers_system_headers(const char *macro)
{
    return (*macro == '_' && text_ends(macro, "_SOURCE")) ||
           text_equal(macro, "_FILE_OFFSET_BITS") || text_equal(macro, "NDEBUG");
}

/* Headers define these only for compilers that lack them, and clang has them all. */
static bool is_built_in(const char *macro)
{
    return text_starts(macro, "__has_");
}

bool headers_order_matters(struct search *search, struct headers early, struct headers all)
{
    struct map is_early = {0}, tested_early = {0}, defined_early = {0};
    LIST_EACH (header, early) {
        map_put(&is_early, (*header)->path, *header);
        if (!(*header)->directives.guarded)
            continue;
        LIST_EACH (macro, (*header)->directives.tested)
            if (!is_built_in(*macro))
                map_put(&tested_early, *macro, *macro);
        LIST_EACH (macro, (*header)->directives.defined)
            if (!is_built_in(*macro))
                map_put(&defined_early, *macro, *macro);
    }
    LIST_EACH (header, all) {
        const struct directives *late = &(*header)->directives;
        if (!late->guarded || map_get(is_early, (*header)->path))
            continue;
        LIST_EACH (macro, late->defined)
            if (map_get(tested_early, *macro) || steers_system_headers(*macro))
                return true;
        LIST_EACH (macro, late->tested)
            if (map_get(defined_early, *macro) && !reaches_definition(search, *header, *macro))
                return true;
    }
    return false;
}
