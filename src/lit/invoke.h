/* One start of lit. It goes through Ninja, which knows lit's arguments for every version of LLVM
 * and builds what the tests need; LIT_OPTS adds to those arguments. */
#ifndef LLBOOT_LIT_INVOKE_H
#define LLBOOT_LIT_INVOKE_H

#include "base/json.h"
#include "os/process.h"
#include "results/results.h"

struct lit {
    json_object *plan;
    json_object *run;              /* one of the plan's test_runs */
    const char *folder;            /* for logs and slices */
    void (*say)(const char *text); /* for people */
    void (*count)(size_t done, size_t total);
    size_t done, total;
    double deadline; /* on clock_seconds(); 0 if there is none */

    /* For jobs that run side by side: lit's own command, in the place of Ninja. */
    struct command command;
    const char *log_prefix;
};

struct lit lit_for(json_object *plan, json_object *run);

/* Builds the tests, once more serially if that fails, and sets `total`. */
bool lit_build(struct lit *lit, struct diag *diag);

/* Runs lit with `arguments`, and logs to NAME.log. Returns how many tests it selected. */
size_t lit_run(struct lit *lit, const char *name, struct strings arguments,
               struct results *results);

/* The component's time limit counts from now. */
void lit_start_clock(struct lit *lit);
void lit_note_time_limit(const struct lit *lit, struct results *results);

/* A regular expression for lit's --filter that selects this test, or the shards that hold it. */
const char *lit_filter_for(const char *test);
/* A shell command that runs this test. */
const char *lit_repeat_command(const struct lit *lit, const char *test);

#endif
