/* Getting an archive from the network. The caller checks it before use. */
#ifndef LLBOOT_STEPS_SOURCE_DOWNLOAD_H
#define LLBOOT_STEPS_SOURCE_DOWNLOAD_H

#include "base/diag.h"

/* Goes on from what `path` already holds, where the server allows that. */
bool download_url(const char *url, const char *path, struct diag *diag);

/* The upstream archive `name` of a source package ("llvm-toolchain-19/bookworm"), from the
 * Debian mirror that apt uses. apt's own set-up is only read. */
bool download_debian(const char *package, const char *name, const char *path, struct diag *diag);

#endif
