/* The one incremental stage in which `try` and `bisect` build and test one source after another. */
#ifndef LLBOOT_HUNT_WORKBENCH_H
#define LLBOOT_HUNT_WORKBENCH_H

#include "model/event.h"
#include "plan/config.h"
#include "results/results.h"
#include "steps/stage/graph.h"

struct workbench {
    struct config config; /* with the user's source as it is */
    const char *home;     /* the work directory that holds this one, and the history */
    struct plan *plan;    /* of the source that it has now */
    struct graph graph;   /* as of the last configure or build */
    bool unoptimized;     /* what it compiles now serves a few tests, and is not kept */
    const char *failure;  /* why that did not work, for people */
    struct listener (*listen)(const struct plan *plan, bool plain, struct diag *diag);
    void (*stop_listening)(struct listener listener);
    struct diag *diag;
};

/* A line of the description that share/lit_describe.py writes. */
struct described_test {
    const char *name, *file, *root, *component;
    struct strings words, paths, included;
};

struct described_tests {
    struct described_test *items;
    size_t count, capacity;
};

/* That commit, or with NULL the user's source, with the first `patches` of the user's patches. */
struct sources workbench_sources(const struct workbench *bench, const char *commit, size_t patches);
size_t workbench_patch_count(const struct workbench *bench);

/* These two are false, and set `failure`, if that source does not build. If the fault is not the
 * source's, it is in `diag` too. */
bool workbench_switch(struct workbench *bench, struct sources sources);
bool workbench_build(struct workbench *bench, struct strings targets);
/* All that a component's tests need. */
bool workbench_build_tests(struct workbench *bench, const char *component);
/* Only what these tests need. Those that this source has are described in `found`. */
bool workbench_build_for(struct workbench *bench, struct strings components, struct strings names,
                         struct described_tests *found);

/* Asks lit. With `kept`, it only reads the last answer, and is false if there is none. */
bool workbench_describe(struct workbench *bench, const char *component, bool kept,
                        struct described_tests *tests);
/* The outputs that a test runs or reads. */
struct strings workbench_tools_of(const struct workbench *bench, const struct described_test *test);
/* Whether it is the test of that name or path, or the shard that holds it. */
bool test_is_named(const struct described_test *test, const char *name);

/* In this order. Failures are shown at once. With `alone`, one at a time. */
void workbench_run(struct workbench *bench, const char *component, struct strings names, bool alone,
                   struct results *results);

void workbench_say(const char *text);
/* Whether to give up: llboot was told to stop, or something is wrong that no source causes. */
bool workbench_must_stop(const struct workbench *bench);

#endif
