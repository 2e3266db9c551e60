/* The work directories and prefixes that a user has, wherever they are: links in CACHE/places. */
#ifndef LLBOOT_ENGINE_PLACES_H
#define LLBOOT_ENGINE_PLACES_H

#include "base/text.h"

/* It never fails a build. */
void places_add(const char *cache, const char *folder);
/* Those that still exist, and the ones in the default folders. */
struct strings places_all(const char *cache);
/* Of a work directory, without the folders in it that are `counted` already. */
long long work_disk_usage(const char *work, struct strings counted);
/* Its size. It is counted again only if the file `changes_with` is newer than the last count. */
long long places_size(const char *cache, const char *folder, const char *changes_with);

#endif
