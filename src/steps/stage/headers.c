/* The step stageN.headers: reads what each compile includes, and chooses the sets of headers that
 * are worth precompiling. */
#include "steps/action.h"

#include "base/units.h"
#include "launcher/techniques/pch.h"
#include "launcher/techniques/prune.h"
#include "launcher/unity.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "steps/stage/graph.h"
#include "steps/stage/header_sets.h"

/* Bytes of code to assume for headers that cannot be measured. */
enum { LIBRARY_HEADER_COST = 30000, GENERATED_COST = 60000 };

/* Compiles that can share a precompiled header. */
struct family {
    const char *flags;
    LIST_OF(struct consumer) consumers;
    LIST_OF(struct search *) searches;
    struct strings objects;
};

struct survey {
    struct header_cache cache;
    LIST_OF(struct family) families;
    LIST_OF(long long) costs;
};

static long long cost_of(const struct header *header)
{
    long long cost =
        *header->path == '<' ? LIBRARY_HEADER_COST : (long long)header->directives.code_size;
    LIST_EACH (include, header->directives.includes)
        if (text_ends(include->name, ".inc") && !include->conditional)
            cost +=
                GENERATED_COST; /* never its size: the choice must not depend on what is built */
    return cost;
}

static struct family *family_of(struct survey *survey, const char *flags)
{
    LIST_EACH (family, survey->families)
        if (text_equal(family->flags, flags))
            return family;
    struct family *family = LIST_ADD(survey->families);
    family->flags = flags;
    return family;
}

static void add_compile(struct survey *survey, const struct invocation *invocation)
{
    struct search *search = search_for(&survey->cache, invocation->flags);
    struct strings members = is_unity_file(invocation->source) ? unity_members(invocation->source)
                                                               : STRINGS(invocation->source);
    struct headers files = {0};
    LIST_EACH (member, members)
        *LIST_ADD(files) = header_at(&survey->cache, *member);
    if (!members.count)
        return;

    struct consumer consumer = {path_parent(members.items[0]), headers_leading(search, files)};
    while (survey->costs.count < survey->cache.all.count)
        *LIST_ADD(survey->costs) = 0;
    LIST_EACH (header, consumer.leading)
        if (!survey->costs.items[(*header)->id])
            survey->costs.items[(*header)->id] = cost_of(*header);
    struct family *family = family_of(survey, pch_family(invocation));
    *LIST_ADD(family->consumers) = consumer;
    *LIST_ADD(family->searches) = search;
    strings_add(&family->objects, invocation->object);
}

/* The others come in through these. */
static struct strings roots_of(struct search *search, struct headers set)
{
    struct strings roots = {0};
    struct map covered = {0};
    LIST_EACH (header, set) {
        if (map_get(covered, (*header)->path))
            continue;
        strings_add(&roots, (*header)->path);
        struct headers below = headers_leading(search, (struct headers){header, 1, 1});
        LIST_EACH (other, below)
            map_put(&covered, (*other)->path, *other);
    }
    return roots;
}

/* Those of the sets that a compile could take, in the order in which it tries them. */
static const char *candidates_among(json_object *stored, struct map leading)
{
    struct buffer candidates = {0};
    JSON_EACH (set, json_get(stored, "sets")) {
        bool fits = true;
        JSON_EACH (name, json_get(set, "headers"))
            fits = fits && map_get(leading, json_object_get_string(name));
        if (fits)
            buffer_add(&candidates, json_compact(set));
    }
    return buffer_text(&candidates);
}

/* A precompiled header can change the order of an object's code. So an edit that changes the sets
 * must reach every object that would now get another, or it would differ from a fresh build's. */
static bool remove_outdated(const struct family *family, const char *folder, json_object *before,
                            json_object *now, struct diag *diag)
{
    if (json_object_equal(json_get(before, "sets"), json_get(now, "sets")))
        return true;
    for (size_t i = 0; i < family->objects.count; i++) {
        const char *object = path_absolute(family->objects.items[i], folder);
        if (!path_exists(object))
            continue;
        struct map leading = {0};
        LIST_EACH (header, family->consumers.items[i].leading)
            map_put(&leading, (*header)->path, *header);
        if (!text_equal(candidates_among(before, leading), candidates_among(now, leading)) &&
            !tree_remove(object, diag))
            return false;
    }
    return true;
}

static bool store_family(const struct survey *survey, const struct family *family,
                         const char *folder, size_t *total, struct diag *diag)
{
    struct header_sets sets = choose_sets(family->consumers.items, family->consumers.count,
                                          survey->costs.items, survey->costs.count);
    json_object *stored = stored_new("headers"), *list = json_put_array(stored, "sets");
    LIST_EACH (set, sets)
        json_put_strings(json_append_object(list), "headers",
                         roots_of(family->searches.items[set->consumer], set->headers));
    *total += sets.count;
    const char *path = pch_sets_path(folder, family->flags);
    return remove_outdated(family, folder, stored_peek(path, "headers"), stored, diag) &&
           (sets.count ? stored_write(path, stored, diag) : tree_remove(path, diag));
}

/* The choice must be the same before and after they are made. */
static struct map generated_files(const char *folder)
{
    struct graph graph = graph_read_edges(folder);
    struct strings files = {0};
    LIST_EACH (edge, graph.edges)
        LIST_EACH (output, edge->outputs)
            if (text_equal(edge->rule, "CUSTOM_COMMAND"))
                strings_add(&files, path_absolute(*output, folder));
    return map_of(files);
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    const char *folder = plan_stage(plan, step->stage)->folder,
               *database = path_join(folder, "compile_commands.json");
    json_object *commands = json_parse(file_read(database, NULL));
    if (!commands) {
        diag_error(diag, database, "CMake left no readable list of compile commands");
        diag_remedy(diag, "leave CMAKE_EXPORT_COMPILE_COMMANDS on, or use --pch off");
        return EXIT_FAILED;
    }
    struct survey survey = {.cache.hidden = generated_files(folder)};
    JSON_EACH (entry, commands) {
        struct strings argv = shell_split(json_text(entry, "command"));
        struct invocation invocation = argv.count ? invocation_parse(argv) : (struct invocation){0};
        if (invocation.source && !is_pruned_batch(invocation.source) &&
            invocation_can_precompile(&invocation))
            add_compile(&survey, &invocation);
    }

    bool ok = tree_remove_all(path_glob(plan->work, STAGE_FOLDERS "/" PCH_FOLDER "/*.{pch,failed}"),
                              diag);
    size_t total = 0;
    LIST_EACH (family, survey.families)
        ok = ok && store_family(&survey, family, folder, &total, diag);
    printf("%zu sets of headers for %zu compiles\n", total, json_count(commands));
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct action headers_action = {run};
