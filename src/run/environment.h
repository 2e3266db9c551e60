/* The environment of a step. It is constructed, since CPATH, CFLAGS, a conda set-up or a
 * Latin-1 locale would each change the build without a word. */
#ifndef LLBOOT_RUN_ENVIRONMENT_H
#define LLBOOT_RUN_ENVIRONMENT_H

#include "base/json.h"

/* NAME=VALUE. `step` may be NULL. */
struct strings environment_for(json_object *plan, json_object *step);

/* The names that are set here and not in `environment`. */
struct strings environment_dropped(struct strings environment);

#endif
