/* The live view of a build, on the whole terminal. It only draws what it is given. */
#ifndef LLBOOT_REPORT_LIVE_H
#define LLBOOT_REPORT_LIVE_H

#include "engine/budget.h"

struct scene_step {
    const char *id;
    const char *text; /* its counts and times */
    double share;     /* that is done; below 0 if that is unknown */
};

struct scene {
    const char *title;
    struct strings phases;            /* fetch, stage1, ... */
    size_t phase;                     /* the current one */
    LIST_OF(struct scene_step) steps; /* that run */
    long long memory, budget;
    struct reservations running;
    struct strings messages;
};

/* False unless standard error is a terminal that can show it, with llboot in the foreground. */
bool live_open(void);
void live_draw(const struct scene *scene);
void live_close(void);

#endif
