/* What the step `boost` decides and logs, for whoever replays a build. */
#ifndef LLBOOT_STEPS_OPTIMIZE_BOOST_H
#define LLBOOT_STEPS_OPTIMIZE_BOOST_H

#include <stdbool.h>

/* For compiles that cost this much in all, by stages/costs.yaml. */
bool boost_pays(double cost, long long jobs);
/* The share of its time that the boosted clang took, from the step's log; 0 if none was made. */
double boost_logged_share(const char *log);

#endif
