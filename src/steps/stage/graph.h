/* A build folder's graph, from build.ninja and the headers that Ninja has seen each compile read.
 * Paths in the folder are relative to it, as Ninja spells them; all others are whole. */
#ifndef LLBOOT_STEPS_STAGE_GRAPH_H
#define LLBOOT_STEPS_STAGE_GRAPH_H

#include "steps/stage/ninja_log.h"

struct edge {
    const char *rule;
    struct strings outputs, inputs;
    struct strings after; /* they only come first */
    const char *depfile;  /* of a custom command; may be NULL */
    bool on_console;      /* only one such edge runs at a time */
};

struct graph {
    const char *folder;
    LIST_OF(struct edge) edges;
    struct map maker; /* the edge of each output */
    struct ninja_deps deps;
};

/* Empty if the folder is not configured. */
struct graph graph_read(const char *folder);
/* The same without the headers, which take longer to read. */
struct graph graph_read_edges(const char *folder);
/* A path as the graph has it. */
const char *graph_name(const struct graph *graph, const char *path);

/* The objects whose compiles read one of these files. */
struct map graph_readers_of(const struct graph *graph, struct map files);
/* These files, and every output that is made from one of them. */
struct map graph_reached_from(const struct graph *graph, struct strings files);
/* These outputs, and every file that one of them is made from. */
struct map graph_needed_for(const struct graph *graph, struct strings outputs);
/* The outputs that Ninja makes for these targets. */
struct map graph_awaited_by(const struct graph *graph, struct strings targets);
/* What the command of a custom target waits for; nothing if it has no command of its own. */
struct strings graph_needs_of(const struct graph *graph, const char *target);

#endif
