/* Unpacking an archive so that nothing lands outside its folder. */
#ifndef LLBOOT_STEPS_SOURCE_UNPACK_H
#define LLBOOT_STEPS_SOURCE_UNPACK_H

#include "base/diag.h"

/* `folder` must exist. After a failure it holds a part of the archive. */
bool unpack(const char *path, const char *folder, struct diag *diag);

#endif
