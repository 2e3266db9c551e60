/* ccache, for one unit at a time.
 *
 * ccache looks a unit up by its flags and the files that it reads. On a miss it starts llboot in
 * the place of the compiler, so a hit needs no memory, no precompiled header and no worker. */
#ifndef LLBOOT_COMPILE_CACHE_H
#define LLBOOT_COMPILE_CACHE_H

#include "compile/unit.h"

/* llboot's name, in the work directory's bin/, when ccache starts it. */
#define CACHE_MISS_NAME "llboot-miss"

/* It keeps the work directory's path out of an object. */
#define PORTABLE_FLAG "-fmacro-prefix-map="

/* As unit_make(), through the cache. */
struct outcome cache_compile(struct job *job, struct unit *unit);

int cache_miss_main(void);

#endif
