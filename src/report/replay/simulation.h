/* Jobs with known times, run on an imagined machine by the rules of Ninja and of the budget. It
 * reads no file. */
#ifndef LLBOOT_REPORT_REPLAY_SIMULATION_H
#define LLBOOT_REPORT_REPLAY_SIMULATION_H

#include "base/text.h"

struct queued_job {
    double rank;
    struct job *job;
};

/* The lowest rank comes out first. */
struct job_heap {
    struct queued_job *items;
    size_t count, capacity;
};

/* One Ninja's -j, its console, or one lit's workers. */
struct job_pool {
    long free;
    struct job_heap ready;
};

/* Work that the first of several jobs does, while the others wait: a precompiled header. */
struct prelude {
    double seconds, end;
};

/* Jobs that start after `maker` has ended take this share of their time. */
struct speedup {
    const struct job *maker; /* NULL if there is none */
    double share;
};

struct job {
    const char *step;
    const char *name; /* NULL if it only joins others */
    double seconds;
    long long memory;
    bool in_budget;
    struct job_pool *takes, *frees; /* when it starts, and when it ends; either may be NULL */
    double rank;                    /* among those that are ready in the pool that it takes */
    double chain;                   /* for whoever works the ranks out */
    struct prelude *prelude;        /* may be NULL */
    const struct speedup *speedup;  /* may be NULL */
    LIST_OF(struct job *) users;
    size_t awaited;

    /* The outcome. */
    double ready, start, end;
    const struct job *cause; /* the last one that it waited for */
};

struct simulation {
    long cores;
    long long memory;
    LIST_OF(struct job *) jobs;
};

struct job *simulation_add(struct simulation *simulation, struct job job);
void job_after(struct job *job, struct job *before);
/* Returns the job that ends last; NULL if there is none. */
const struct job *simulation_run(struct simulation *simulation);

#endif
