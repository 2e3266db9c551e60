/* A stage's folder, and what CMake and Ninja would wrongly keep in it. */
#ifndef LLBOOT_STEPS_STAGE_FOLDER_H
#define LLBOOT_STEPS_STAGE_FOLDER_H

#include "base/diag.h"

/* The folder itself, and those in which its runtimes are built. */
struct strings stage_builds(const char *stage);

bool output_is_object(const char *output);

bool empty_cmake_cache(const char *build, struct diag *diag);
/* The next configure starts from nothing. Objects stay. */
bool stage_forget_settings(const char *stage, struct diag *diag);
/* The same for the runtimes alone. */
bool stage_forget_runtime_settings(const char *stage, struct diag *diag);
/* CMake would trust the half-written files and failed probes of a configure that was cut short. */
bool stage_forget_cut_settings(const char *stage, struct diag *diag);

struct invalidation {
    struct strings changed; /* whole paths; whatever read one is made again */
    struct strings added;   /* and whatever read a file of the same name, which these may hide */
    bool all_but_objects;
    bool everything;
};

bool stage_invalidate(const char *stage, struct invalidation invalidation, struct diag *diag);

/* CMake leaves an empty depfile where TableGen's input includes nothing. Ninja takes it for
 * missing, runs that command each time, and lists all that depends on it in every dry run.
 * Only for after a Ninja that has ended well: a kill leaves empty ones too. */
bool stage_fill_empty_depfiles(const char *stage, struct diag *diag);

/* Removes what the build no longer has a rule for, which could still be included or installed. */
bool stage_remove_dead_outputs(const char *stage, const char *ninja, struct diag *diag);

#endif
