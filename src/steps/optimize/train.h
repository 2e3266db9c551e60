/* Runs an instrumented clang on work like the real: a sample of clang's own files, or the user's
 * program. What the instrumentation writes, and where, is the caller's business. */
#ifndef LLBOOT_STEPS_OPTIMIZE_TRAIN_H
#define LLBOOT_STEPS_OPTIMIZE_TRAIN_H

#include "base/diag.h"
#include "model/plan.h"

struct training {
    const char *way; /* pgo or bolt */
    const char *work;
    const char *ninja;
    const char *stage;    /* the folder whose files are compiled */
    const char *previous; /* the stage that built it, which lends its headers and libraries */
    const char *program;  /* the user's; may be NULL */
    const char *clang, *lld;
};

/* The caller sets clang and lld. */
struct training training_from(const char *way, const struct plan *plan, const struct step *step);

/* No two trainings count the same, and a new profile has everything rebuilt. So a result is kept
 * for as long as this key is the same: it follows from the work, and from `subject`'s bytes. */
const char *training_key(const struct training *training, const char *subject);
bool training_is_done(const char *result, const char *key);
bool training_mark_done(const char *result, const char *key, struct diag *diag);

bool training_run(const struct training *training, struct diag *diag);
/* The files that it left in `folder`; an error if there are none. */
struct strings training_counts(const struct training *training, const char *folder,
                               struct diag *diag);

/* Runs one of LLVM's tools, with its output in the step's log. */
bool training_tool(struct strings argv, struct diag *diag);

#endif
