/* Compiling one of a stage's objects again, with another clang. */
#ifndef LLBOOT_STEPS_COMPARE_REPLAY_H
#define LLBOOT_STEPS_COMPARE_REPLAY_H

#include "launcher/launch.h"

struct replay {
    struct launcher_settings settings;
    const char *previous, *stage; /* the folders of stages 2 and 3; the latter is the current one */
    const char *scratch;
    struct strings extra_flags; /* flags that take away what only differs by the compiler's place */
};

/* The compile that the record describes, with the clang of `stage`. */
struct launch replay_launch(const struct replay *replay, const struct record *record,
                            const char *stage);

/* Each makes `output`, or returns false with the reason in `diag`. */

/* As the record says: the same parts, and precompiled headers of its own with the same content. */
bool replay_object(const struct replay *replay, const struct record *record, const char *output,
                   struct diag *diag);
/* The record's first source, alone, with no precompiled header, by the clang of `stage`. */
bool replay_plainly(const struct replay *replay, const struct record *record, const char *stage,
                    const char *output, struct diag *diag);
/* A small program, linked by the lld of `stage`. */
bool replay_link(const struct replay *replay, const char *stage, const char *output,
                 struct diag *diag);

#endif
