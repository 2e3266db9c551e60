/* What the step `boost` decides and logs, for whoever replays a build. */
#ifndef LLBOOT_STEPS_OPTIMIZE_BOOST_H
#define LLBOOT_STEPS_OPTIMIZE_BOOST_H

#include "steps/stage/graph.h"

/* For the objects of these targets that this compiler has not made yet, or with NULL for all. */
bool boost_pays(const struct graph *graph, struct strings targets, const char *compiler_id,
                long long jobs);
/* The share of its time that the boosted clang took, from the step's log; 0 if none was made. */
double boost_logged_share(const char *log);

#endif
