/* ccache, for one unit at a time.
 *
 * ccache looks a unit up by its flags and the files that it reads. On a miss it starts llboot in
 * the place of the compiler, which goes on down the chain. So a hit needs no memory. */
#ifndef LLBOOT_LAUNCHER_TECHNIQUES_CCACHE_H
#define LLBOOT_LAUNCHER_TECHNIQUES_CCACHE_H

/* What llboot does under the name CACHE_MISS_NAME. */
int cache_miss_main(void);

#endif
