/* Which files a patch is about, and how many leading folders of their names are not the source's.
 */
#ifndef LLBOOT_STEPS_SOURCE_PATCH_NAMES_H
#define LLBOOT_STEPS_SOURCE_PATCH_NAMES_H

#include "base/text.h"

/* As the patch spells them. Where a line can be read in several ways, all of them are there. */
struct strings patch_names(const char *text);

/* What `patch -pLEVEL` makes of a name; NULL if it has too few folders. */
const char *patch_strip(const char *name, int level);

/* The level at which most of the names lead to files and folders that exist. */
int patch_level(const char *text, bool (*exists)(const char *path, const void *context),
                const void *context);

#endif
