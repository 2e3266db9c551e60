/* Writing a compressed tar archive. The same files always give the same bytes. */
#ifndef LLBOOT_OS_PACK_H
#define LLBOOT_OS_PACK_H

#include "base/diag.h"

/* The name without .tar.zst, .tar.xz or .tar.gz; NULL, with an error, if it ends otherwise. */
const char *pack_stem(const char *path, struct diag *diag);

/* Packs all of `folder` below the name `top`. Every file gets the time stamp `time` and belongs
 * to root. The archive gets its name last, so one that is there is whole. */
bool pack(const char *path, const char *folder, const char *top, long long time, struct diag *diag);

#endif
