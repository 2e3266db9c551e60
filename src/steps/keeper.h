/* The process that looks after one step: it writes the log, does what comes before and after the
 * command, and ends whatever the command leaves behind. */
#ifndef LLBOOT_STEPS_KEEPER_H
#define LLBOOT_STEPS_KEEPER_H

#include "base/digest.h"
#include "os/process.h"
#include "steps/action.h"

/* The lines of a dry run start with this. */
#define EXPECTED_MARK "llboot expects> "
/* Two figures of a `struct usage` follow this. */
#define USAGE_MARK "llboot has used> "

/* In memory that the runner shares. */
struct keeper_report {
    enum step_state state;
    enum exit_code code;
    struct outcome outcome;
    char result[DIGEST_LENGTH + 1], again[512];
};

/* The step's lines go to `runner`, which is a pipe. */
void keep_step(const struct plan *plan, const struct step *step, const struct action *action,
               const char *key, bool was_cut, int runner, struct keeper_report *report);

#endif
