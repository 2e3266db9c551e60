/* A PGO profile as a file. One that llboot makes says what it was made for, in the name of a
 * function that no program has: so it stays one file, which clang reads as it is. */
#ifndef LLBOOT_MODEL_PROFILE_H
#define LLBOOT_MODEL_PROFILE_H

#include "base/diag.h"

/* `traits` are KEY=VALUE: the settings without which a profile's functions no longer match. */

/* A profile in llvm-profdata's text form, to be merged into the real one. */
const char *profile_label(struct strings traits);

/* Refuses a file that is no profile, or that llboot made for other traits. */
bool profile_examine(const char *path, struct strings traits, const char *place, struct diag *diag);

#endif
