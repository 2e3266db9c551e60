/* What a kind of step does. model/step_kinds.def lists the kinds. */
#ifndef LLBOOT_STEPS_ACTION_H
#define LLBOOT_STEPS_ACTION_H

#include "engine/keys.h"

struct aftermath {
    const char *key;
    const char *result; /* what later steps take as their input; it starts as the key */
    const char *again;  /* why the build should go over its steps once more; starts as NULL */
};

/* Any of these may be NULL. */
struct action {
    /* What `llboot step` does. Without it, the step's command is CMake or Ninja. */
    enum exit_code (*run)(const struct plan *plan, const struct step *step, struct diag *diag);
    step_probe *outdated;
    /* Before a step runs whose last run did not finish. */
    bool (*recover)(const struct plan *plan, const struct step *step, struct diag *diag);
    /* After it has run well. */
    bool (*conclude)(const struct plan *plan, const struct step *step, struct aftermath *aftermath,
                     struct diag *diag);
};

#define STEP_KIND(constant, name, version, traits, seconds, function)                              \
    extern const struct action function;
#include "model/step_kinds.def"
#undef STEP_KIND

#endif
