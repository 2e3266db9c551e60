/* Building one component's tests, and one start of lit. Ninja knows lit's arguments for every
 * version of LLVM, and LIT_OPTS adds to them. */
#ifndef LLBOOT_STEPS_TEST_INVOKE_H
#define LLBOOT_STEPS_TEST_INVOKE_H

#include "model/plan.h"
#include "os/process.h"
#include "results/results.h"

struct lit {
    const struct plan *plan;
    const struct test_run *run;
    const char *folder;            /* for logs and slices */
    void (*say)(const char *text); /* for people */
    void (*count)(size_t done, size_t total);
    size_t done, total;
    double deadline; /* on clock_seconds(); 0 if there is none */

    /* lit's own command. Without one, Ninja starts lit, and no other suite can run meanwhile. */
    struct command command;
    const char *log_prefix; /* of one of several Slurm jobs; or else "" */
};

struct lit lit_for(const struct plan *plan, const struct test_run *run);

/* Builds the tests, once more serially if that fails, and sets `total` and `command`. */
bool lit_build(struct lit *lit, struct diag *diag);
/* Only sets `command`, to nothing if Ninja must start lit. */
void lit_find_command(struct lit *lit);
/* Only sets `total`, with the command that it has. */
bool lit_count(struct lit *lit, struct diag *diag);

/* Runs about `tests` tests within the build's budget, or with 0, one at a time while nothing else
 * runs. Logs to NAME.log, and returns how many tests lit selected. */
size_t lit_run(struct lit *lit, const char *name, struct strings arguments, size_t tests,
               struct results *results);

/* The component's time limit counts from now. */
void lit_start_clock(struct lit *lit);
void lit_note_time_limit(const struct lit *lit, struct results *results);

/* The recipe's variables for these tests. */
struct strings lit_variables(const struct lit *lit);

/* A regular expression for lit's --filter that selects this test, or the shards that hold it. */
const char *lit_filter_for(const char *test);
/* The same for the end of a name, in any suite; it may be a folder. */
const char *lit_filter_below(const char *path);
/* A shell command that runs this test. */
const char *lit_repeat_command(const struct lit *lit, const char *test);

#endif
