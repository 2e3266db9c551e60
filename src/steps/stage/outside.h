/* The files outside the source that a stage has read: headers, libraries and tools, of the system
 * and of the stage before. Ninja would miss a change to one that gets an older time stamp, as
 * package managers give them, and knows nothing of what the linker finds for itself. */
#ifndef LLBOOT_STEPS_STAGE_OUTSIDE_H
#define LLBOOT_STEPS_STAGE_OUTSIDE_H

#include "os/index.h"

/* Adds those that are not on record yet. One that has changed since `since`, a time of
 * file_clock(), may have been read before that, and so counts as changed. */
bool outside_record(const char *stage, const char *tree, long long since, struct diag *diag);

/* Names those whose content is no longer that on record, and new ones that may hide such a header.
 * NULL if there are none, and the stage is still where it was. */
const char *outside_outdated(const char *stage);

/* Has the stage make again whatever those changes reach, and everything if `toolchain`, which
 * stands for its compilers and their environment, is not what it was. `tools` go on record. */
bool outside_catch_up(const char *stage, const char *tree, const char *toolchain,
                      struct strings tools, struct diag *diag);

/* Those of the system, which mean the same to every work directory. */
struct index outside_system_files(const char *stage);
/* Puts those of another build of the stage on record too. */
bool outside_adopt(const char *stage, const struct index *files, struct diag *diag);

/* Of all that is on record. */
const char *outside_digest(const char *stage);

#endif
