#include "steps/stage/graph.h"

#include "os/file.h"
#include "os/path.h"

#include <fnmatch.h>
#include <string.h>

/* Cuts the next path off the line, in place. It gives ":" and the bars as words of their own. */
static const char *next_word(char **cursor, bool *colon)
{
    if (*colon) {
        *colon = false;
        return ":";
    }
    char *from = *cursor + strspn(*cursor, " "), *word = from, *to = from;
    for (; *from && *from != ' ' && *from != ':'; from++) {
        if (text_starts(from, "${")) { /* CMake's one variable, for the folder itself */
            from += strcspn(from, "}") - (strchr(from, '}') ? 0 : 1);
            continue;
        }
        from += *from == '$' && from[1];
        *to++ = *from;
    }
    *colon = *from == ':';
    *cursor = from + (*from != '\0');
    *to = '\0';
    return *word ? word : *colon ? next_word(cursor, colon) : NULL;
}

const char *graph_name(const struct graph *graph, const char *path)
{
    if (strstr(path, "/../") || strstr(path, "/./") || text_starts(path, "../"))
        path = path_absolute(path, graph->folder);
    const char *below = *path == '/' ? path_below(path, graph->folder) : NULL;
    return below ? below : path;
}

static void read_edge(struct graph *graph, char *line)
{
    struct edge *edge = LIST_ADD(graph->edges);
    struct strings *list = &edge->outputs;
    bool colon = false;
    for (const char *word; (word = next_word(&line, &colon));) {
        if (text_equal(word, ":") && !edge->rule) {
            edge->rule = next_word(&line, &colon);
            list = &edge->inputs;
        } else if (text_equal(word, "||")) {
            list = &edge->after;
        } else if (*word != '|') {
            strings_add(list, graph_name(graph, word));
        }
    }
}

struct graph graph_read_edges(const char *folder)
{
    struct graph graph = {folder};
    char *cursor = file_read(path_join(folder, "build.ninja"), NULL);
    for (char *line; (line = text_next_line(&cursor));) {
        if (text_starts(line, "build "))
            read_edge(&graph, line + strlen("build "));
        else if (graph.edges.count && text_equal(line, "  pool = console"))
            graph.edges.items[graph.edges.count - 1].on_console = true;
        else if (graph.edges.count && text_starts(line, "  depfile = "))
            graph.edges.items[graph.edges.count - 1].depfile =
                text_replace(text_after(line, "  depfile = "), "$$", "$");
    }
    LIST_EACH (edge, graph.edges)
        LIST_EACH (output, edge->outputs)
            map_put(&graph.maker, *output, edge);
    return graph;
}

struct graph graph_read(const char *folder)
{
    struct graph graph = graph_read_edges(folder);
    graph.deps = ninja_deps_read(folder);
    LIST_EACH (path, graph.deps.paths)
        *path = graph_name(&graph, *path);
    return graph;
}

static bool is_in(const char *path, const void *set)
{
    return map_get(*(const struct map *)set, path) != NULL;
}

struct map graph_readers_of(const struct graph *graph, struct map files)
{
    return ninja_deps_readers(&graph->deps, is_in, &files);
}

static bool has_any(struct map set, struct strings paths)
{
    LIST_EACH (path, paths)
        if (map_get(set, *path))
            return true;
    return false;
}

/* Returns whether one was new. */
static bool add_all(struct map *set, struct strings paths)
{
    bool grew = false;
    LIST_EACH (path, paths) {
        grew |= !map_get(*set, *path);
        map_put(set, *path, *path);
    }
    return grew;
}

/* Each pass goes at least one level further, and the levels are few. */
struct map graph_reached_from(const struct graph *graph, struct strings files)
{
    struct map reached = map_of(files);
    for (bool grew = true; grew;) {
        struct map readers = graph_readers_of(graph, reached);
        grew = false;
        LIST_EACH (edge, graph->edges)
            if (has_any(reached, edge->inputs) || has_any(readers, edge->outputs))
                grew |= add_all(&reached, edge->outputs);
    }
    return reached;
}

struct map graph_needed_for(const struct graph *graph, struct strings outputs)
{
    struct map needed = map_of(outputs);
    for (bool grew = true; grew;) {
        grew = add_all(&needed, ninja_deps_read_by(&graph->deps, is_in, &needed));
        for (size_t i = graph->edges.count; i--;)
            if (has_any(needed, graph->edges.items[i].outputs))
                grew |= add_all(&needed, graph->edges.items[i].inputs);
    }
    return needed;
}

static void add_awaited(const struct graph *graph, struct strings files, struct map *awaited)
{
    LIST_EACH (file, files) {
        const struct edge *edge = map_get(graph->maker, *file);
        if (edge && add_all(awaited, edge->outputs)) {
            add_awaited(graph, edge->inputs, awaited);
            add_awaited(graph, edge->after, awaited);
        }
    }
}

struct map graph_awaited_by(const struct graph *graph, struct strings targets)
{
    struct map awaited = {0};
    add_awaited(graph, targets, &awaited);
    return awaited;
}

struct strings graph_needs_of(const struct graph *graph, const char *target)
{
    const char *name = text_format("?(*/)CMakeFiles/%s", target);
    struct strings needs = {0};
    LIST_EACH (edge, graph->edges) {
        if (text_equal(edge->rule, "CUSTOM_COMMAND") &&
            !fnmatch(name, edge->outputs.items[0], FNM_EXTMATCH)) {
            strings_add_all(&needs, edge->inputs);
            strings_add_all(&needs, edge->after);
        }
    }
    return needs;
}
