/* One start of lit, for one component's tests. Ninja knows lit's arguments for every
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
    const char *unstarted;  /* the log of the last run, if lit gave up before its first test */
};

struct lit_request {
    const char *name; /* it logs to NAME.log */
    struct strings arguments;
    bool alone;    /* one test at a time, while nothing else runs */
    bool is_whole; /* all tests, so their times are worth keeping */
    /* Files, as share/lit_driver.py says. They may be NULL, and need lit's own command. */
    const char *chosen, *kept;
};

struct lit lit_for(const struct plan *plan, const struct test_run *run);

/* Runs tests within the build's budget, and returns how many lit selected. */
size_t lit_run(struct lit *lit, struct lit_request request, struct results *results);
/* Writes what share/lit_describe.py says to `path`: of all tests, or at least of those in the file
 * `chosen`. It needs lit's own command. */
bool lit_describe(struct lit *lit, const char *chosen, const char *path, struct diag *diag);

/* Runs any command as these tests would be run. `arguments` are for lit. */
struct outcome lit_start(struct lit *lit, struct command command, struct strings arguments,
                         const char *log_path, void (*line)(void *, const char *));
struct command lit_through_ninja(const struct lit *lit, long jobs);
/* Says why, and returns false. */
bool lit_failed_to_start(const struct lit *lit, const char *log_path, struct diag *diag);
bool lit_is_script(const char *path);

/* Only one Ninja may run in a stage at a time. Tests share the lock on their build folder, and a
 * Ninja that links there takes it alone. Closing a lock frees it. */
#define NINJA_LOCK "ninja"
int lit_lock(const struct lit *lit, const char *name, int operation);
int lit_lock_folder(const struct lit *lit, int operation);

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
