#include "report/replay/ninja.h"

#include "model/record.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/stage/folder.h"

#include <string.h>
#include <sys/param.h>

struct folder {
    struct graph graph;
    struct map runs;
    bool *added; /* for each edge */
};

struct command_jobs {
    struct job *first, *last;
};

struct ninja {
    struct ninja_replay *replay;
    struct folder *folder;
    struct job *begin;
    struct job_pool *jobs, *console;
    struct job **ends; /* for each edge of this run, the job that its users wait for */
    LIST_OF(struct command_jobs) order; /* each after those that it waits for */
    double recorded;
};

static struct folder *folder_at(struct ninja_replay *replay, const char *path)
{
    struct folder *folder = map_get(replay->folders, path);
    if (folder)
        return folder;
    folder = NEW(struct folder);
    *folder = (struct folder){graph_read_edges(path), ninja_log_runs(path)};
    folder->added = mem_alloc(folder->graph.edges.count + 1);
    map_put(&replay->folders, path, folder);
    return folder;
}

const struct graph *ninja_replay_graph(struct ninja_replay *replay, const char *folder)
{
    return &folder_at(replay, folder)->graph;
}

/* What the launcher recorded of one object. */
struct compile {
    const struct record *record;
    const struct speedup *speedup;
    double to_plain; /* from the recorded times to those of a clang that is not boosted */
};

static struct compile compile_of(const struct ninja_replay *replay, const char *folder,
                                 const char *object, double seconds)
{
    const char *path = path_absolute(object, folder);
    const struct boosted_stage *stage = map_get(replay->boosted, folder);
    bool was_boosted = stage && (double)file_time(path) / SECOND - seconds >= stage->since;
    return (struct compile){record_read(path, NULL), stage ? &stage->speedup : NULL,
                            was_boosted ? 1 / stage->speedup.share : 1};
}

static void share_header(struct ninja_replay *replay, struct job *job, const char *header,
                         double seconds)
{
    if (!header)
        return;
    if (!map_get(replay->preludes, header))
        map_put(&replay->preludes, header, NEW(struct prelude));
    job->prelude = map_get(replay->preludes, header);
    job->prelude->seconds = MAX(job->prelude->seconds, seconds);
}

/* Ninja's time for a compile includes its waits, and the header that it was the first to need. */
static void apply_record(struct ninja_replay *replay, struct job *job, struct compile compile)
{
    const struct record *record = compile.record;
    const char *header = record->parts.items[0].precompiled;
    job->speedup = compile.speedup;
    job->seconds = compile.to_plain * MAX(0, job->seconds - record->waited_seconds -
                                                 (header ? record->header_seconds : 0));
    job->memory = record->peak_memory;
    share_header(replay, job, header, record->header_seconds * compile.to_plain);
}

/* The parts of a batch compile side by side. Returns the job that joins them. */
static struct job *add_parts(struct ninja_replay *replay, struct job *batch, struct compile compile)
{
    const struct record *record = compile.record;
    struct job *join = simulation_add(
        replay->simulation,
        (struct job){batch->step, batch->name,
                     record->cpu_seconds - record->header_seconds + record->launcher_seconds});
    LIST_EACH (part, record->parts) {
        const char *name =
            text_format("%s, with %s", batch->name, path_name(part->members.items[0]));
        struct job *job = simulation_add(
            replay->simulation,
            (struct job){batch->step, name, part->seconds * compile.to_plain, record->peak_memory,
                         .in_budget = true, .speedup = compile.speedup});
        share_header(replay, job, part->precompiled, part->header_seconds * compile.to_plain);
        job_after(job, batch);
        job_after(join, job);
        join->seconds = MAX(0, join->seconds - part->seconds);
    }
    batch->seconds = 0;
    batch->in_budget = false;
    return join;
}

/* The runtimes are built by another Ninja: runtimes/NAME-stamps/NAME-build, in runtimes/NAME-bins.
 */
static const char *nested_build(const struct graph *graph, const char *output)
{
    if (!strings_match(STRINGS("*-stamps/*-build"), output))
        return NULL;
    const char *folder = text_format("%s/%.*s-bins", graph->folder,
                                     (int)(strstr(output, "-stamps/") - output), output);
    return path_exists(path_join(folder, ".ninja_log")) ? folder : NULL;
}

static struct job *add_edge(struct ninja *ninja, const struct edge *edge, struct job **end)
{
    const struct graph *graph = &ninja->folder->graph;
    const char *output = edge->outputs.items[0], *nested = nested_build(graph, output);
    const struct logged_run *run = map_get(ninja->folder->runs, output);
    struct simulation *simulation = ninja->replay->simulation;
    struct job *job = *end = simulation_add(simulation, (struct job){ninja->begin->step});
    if (!run || text_equal(edge->rule, "phony"))
        return job;
    ninja->recorded = MAX(ninja->recorded, run->end);
    job->takes = edge->on_console ? ninja->console : ninja->jobs;
    job->rank = (double)(edge - graph->edges.items);
    if (nested) {
        *end = simulation_add(simulation, (struct job){job->step});
        ninja_replay_add(ninja->replay, nested, STRINGS("all"), job, *end);
    } else {
        job->name = output;
        job->seconds = run->end - run->start;
        job->in_budget = !text_equal(edge->rule, "CUSTOM_COMMAND");
    }
    struct compile compile = output_is_object(output)
                                 ? compile_of(ninja->replay, graph->folder, output, job->seconds)
                                 : (struct compile){0};
    const struct record *record = compile.record;
    if (record && record->parts.count > 1 && record->parts.items[0].seconds > 0)
        *end = add_parts(ninja->replay, job, compile);
    else if (record)
        apply_record(ninja->replay, job, compile);
    (*end)->frees = job->takes;
    return job;
}

/* The job after which this file is there; NULL if it was there before. */
static struct job *add_maker(struct ninja *ninja, const char *file)
{
    const struct edge *edge = map_get(ninja->folder->graph.maker, file);
    if (!edge)
        return NULL;
    size_t index = (size_t)(edge - ninja->folder->graph.edges.items);
    if (ninja->folder->added[index])
        return ninja->ends[index];
    ninja->folder->added[index] = true;
    struct job *job = add_edge(ninja, edge, &ninja->ends[index]);
    struct strings awaited = {0};
    strings_add_all(&awaited, edge->inputs);
    strings_add_all(&awaited, edge->after);
    LIST_EACH (input, awaited) {
        struct job *before = add_maker(ninja, *input);
        if (before)
            job_after(job, before);
    }
    if (!job->awaited)
        job_after(job, ninja->begin);
    *LIST_ADD(ninja->order) = (struct command_jobs){job, ninja->ends[index]};
    return ninja->ends[index];
}

/* By the number of commands that must follow, and then as before. */
static void rank_by_critical_path(struct ninja *ninja)
{
    double step = (double)ninja->folder->graph.edges.count;
    for (size_t i = ninja->order.count; i--;) {
        struct job *job = ninja->order.items[i].first;
        double chain = 0;
        LIST_EACH (user, ninja->order.items[i].last->users)
            chain = MAX(chain, (*user)->chain);
        job->chain = chain + (job->takes != NULL);
        job->rank -= job->chain * step;
    }
}

double ninja_replay_add(struct ninja_replay *replay, const char *folder, struct strings targets,
                        struct job *begin, struct job *end)
{
    struct ninja ninja = {replay, folder_at(replay, folder), begin, NEW(struct job_pool),
                          NEW(struct job_pool)};
    ninja.jobs->free = replay->simulation->cores;
    ninja.console->free = 1;
    ninja.ends = mem_alloc((ninja.folder->graph.edges.count + 1) * sizeof(struct job *));
    job_after(end, begin);
    LIST_EACH (target, targets) {
        struct job *last = add_maker(&ninja, *target);
        if (last)
            job_after(end, last);
    }
    if (replay->by_critical_path)
        rank_by_critical_path(&ninja);
    return ninja.recorded;
}
