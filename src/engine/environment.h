/* The environment of a step. It is constructed, since CPATH, CFLAGS, a conda set-up or a
 * Latin-1 locale would each change the build without a word. */
#ifndef LLBOOT_ENGINE_ENVIRONMENT_H
#define LLBOOT_ENGINE_ENVIRONMENT_H

#include "model/plan.h"

/* NAME=VALUE. `step` may be NULL. */
struct strings environment_for(const struct plan *plan, const struct step *step);

/* The names that are set here and not in `environment`. */
struct strings environment_dropped(struct strings environment);

/* The folders of LD_LIBRARY_PATH that no step gets, since they hold libraries of an LLVM. */
struct strings environment_other_llvms(const struct plan *plan);

#endif
