/* A run of Ninja as jobs, from its graph and the times that it and the launcher recorded. */
#ifndef LLBOOT_REPORT_REPLAY_NINJA_H
#define LLBOOT_REPORT_REPLAY_NINJA_H

#include "base/map.h"
#include "report/replay/simulation.h"
#include "steps/stage/graph.h"

/* A stage that a boosted clang compiled. */
struct boosted_stage {
    double since; /* when that began in the recorded build, in seconds since 1970 */
    struct speedup speedup;
};

struct ninja_replay {
    struct simulation *simulation;
    bool by_critical_path; /* Ninja 1.12 starts the longest chain first; 1.11 goes by its file */
    struct map folders, preludes;
    struct map boosted; /* those, by their folders */
};

const struct graph *ninja_replay_graph(struct ninja_replay *replay, const char *folder);

/* Adds, between `begin` and `end`, what these targets need and no earlier call has added. Returns
 * how long that took when it was recorded. */
double ninja_replay_add(struct ninja_replay *replay, const char *folder, struct strings targets,
                        struct job *begin, struct job *end);

#endif
