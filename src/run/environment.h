/* The environment of a step. It is constructed, since CPATH, CFLAGS, a conda set-up or a
 * Latin-1 locale would each change the build without a word. */
#ifndef LLBOOT_RUN_ENVIRONMENT_H
#define LLBOOT_RUN_ENVIRONMENT_H

#include "base/json.h"

/* NAME=VALUE */
struct strings environment_for_steps(json_object *plan);

/* The names that are set here and not in `environment`. */
struct strings environment_dropped(struct strings environment);

#endif
