#include "steps/stage/order.h"

#include "launcher/cost.h"
#include "launcher/link.h"
#include "launcher/techniques/prune.h"
#include "launcher/unity.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/stage/folder.h"
#include "steps/stage/graph.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* In the unit of stages/costs.yaml. On the console, Ninja configures or builds the runtimes. */
enum { CODE_BYTES_PER_COST = 14000, CONSOLE_COST = 16 };

struct statement {
    const struct edge *edge;
    struct buffer text;
    double cost, path; /* its own, and with the longest chain of those that wait for it */
    LIST_OF(struct statement *) users;
    bool measured;
};

/* CMake has this header wait for every library that lld links, and all of lld's objects for the
 * header. */
static bool waits_for_nothing(const struct edge *edge)
{
    return text_ends(edge->outputs.items[0], "/VCSVersion.inc");
}

static double compile_cost(const struct plan *plan, const char *folder, const char *source)
{
    source = path_absolute(source, folder);
    if (is_pruned_batch(source))
        return 0;
    struct strings members = is_unity_file(source) ? unity_members(source) : STRINGS(source);
    long long bytes = 0;
    LIST_EACH (member, members)
        bytes += code_size_of(*member, path_below(*member, plan->source));
    return (double)bytes / CODE_BYTES_PER_COST;
}

static double cost_of(const struct plan *plan, const char *folder, const struct edge *edge)
{
    const char *output = edge->outputs.items[0];
    if (text_equal(edge->rule, "phony"))
        return 0;
    if (edge->on_console)
        return CONSOLE_COST;
    if (!output_is_object(output) || !edge->inputs.count)
        return cost_of_line((struct costed_stage){folder},
                            text_format("Building %s...", path_name(output)));
    double by_kind = cost_of_object(folder, output),
           by_size = compile_cost(plan, folder, edge->inputs.items[0]);
    return MAX(by_kind, by_size);
}

static double path_from(struct statement *statement)
{
    if (!statement->measured) {
        statement->measured = true;
        LIST_EACH (user, statement->users) {
            double path = path_from(*user);
            statement->path = MAX(statement->path, path);
        }
        statement->path += statement->cost;
    }
    return statement->path;
}

static void add_user(const struct graph *graph, struct statement *statements, size_t user,
                     struct strings files)
{
    LIST_EACH (file, files) {
        const struct edge *maker = map_get(graph->maker, *file);
        if (maker)
            *LIST_ADD(statements[maker - graph->edges.items].users) = &statements[user];
    }
}

/* What no target of the stage needs does not lengthen a path. */
static void measure(const struct plan *plan, const struct stage *stage, const struct graph *graph,
                    struct statement *statements)
{
    struct map needed = graph_awaited_by(graph, stage->targets);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const struct edge *edge = statements[i].edge = &graph->edges.items[i];
        if (!map_get(needed, edge->outputs.items[0]) && !output_is_object(edge->outputs.items[0]))
            continue;
        statements[i].cost = cost_of(plan, stage->folder, edge);
        add_user(graph, statements, i, edge->inputs);
        if (!waits_for_nothing(edge))
            add_user(graph, statements, i, edge->after);
    }
    for (size_t i = 0; i < graph->edges.count; i++)
        path_from(&statements[i]);
}

static int longest_first(const void *a, const void *b)
{
    const struct statement *left = a, *right = b;
    if (left->path != right->path)
        return left->path > right->path ? -1 : 1;
    return (left->edge > right->edge) - (left->edge < right->edge);
}

bool order_by_longest_path(const struct plan *plan, const struct stage *stage, struct diag *diag)
{
    const char *path = path_join(stage->folder, "build.ninja");
    struct graph graph = graph_read_edges(stage->folder);
    struct statement *statements = mem_alloc((graph.edges.count + 1) * sizeof *statements);
    struct buffer text = {0}, defaults = {0}, *latest = &text;
    char *cursor = file_read(path, NULL);
    size_t count = 0;
    buffer_add(&text, text_starts(cursor, RESTAT_LINE) ? "" : RESTAT_LINE);
    for (char *line; (line = text_next_line(&cursor));) {
        if (text_starts(line, "build ")) {
            if (waits_for_nothing(&graph.edges.items[count]) && strstr(line, " || "))
                *strstr(line, " || ") = '\0';
            latest = &statements[count++].text;
        } else if (*line != ' ') {
            latest = text_starts(line, "default ") ? &defaults : &text;
        }
        if (*line && (*line != '#' || !count))
            buffer_format(latest, "%s\n", line);
    }
    measure(plan, stage, &graph, statements);
    qsort(statements, count, sizeof *statements, longest_first);
    for (size_t i = 0; i < count; i++)
        buffer_add(&text, statements[i].text.data);
    buffer_add(&text, buffer_text(&defaults));
    return file_write(path, text.data, diag);
}
