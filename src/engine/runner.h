/* Runs a plan's graph: ready steps side by side, those with the longest path after them first, and
 * none that is finished. It decides; an executor starts the processes, and listeners show it. */
#ifndef LLBOOT_ENGINE_RUNNER_H
#define LLBOOT_ENGINE_RUNNER_H

#include "engine/keys.h"
#include "model/event.h"

struct run_request {
    const struct step *only;  /* run just this step, finished or not */
    const struct step *until; /* leave out the steps that the plan lists after this one */
    bool last_stage_alone;    /* and those of other stages, finished or not */
};

struct ending {
    const struct step *step;
    enum step_state state;
    enum exit_code code; /* if it failed */
    struct outcome outcome;
    const char *result; /* NULL for its key */
    const char *again;  /* why the build should go over its steps once more; may be NULL */
};

struct executor {
    void *context;
    step_probe *probe;
    /* `was_cut` says that the step's last run did not finish. */
    void (*start)(void *context, const struct step *step, const char *key, bool was_cut);
    /* Until one of those that run has ended. */
    struct ending (*wait)(void *context);
    void (*stop_all)(void *context);
    bool (*is_asked_to_stop)(void *context);
    /* Takes a finished stage from the store, and gives the result of its last step; or else NULL.
     */
    const char *(*restore)(void *context, const struct stage *stage, const char *key);
};

/* Whether any step would run. */
bool run_has_work(const struct plan *plan, struct run_request request,
                  const struct journal *journal, step_probe *probe);

enum exit_code run_graph(const struct plan *plan, struct run_request request,
                         struct journal *journal, const struct executor *executor,
                         struct listener listener, struct diag *diag);

#endif
