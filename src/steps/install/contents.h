/* The files of an install or of its archive, for `llboot diff`. */
#ifndef LLBOOT_STEPS_INSTALL_CONTENTS_H
#define LLBOOT_STEPS_INSTALL_CONTENTS_H

#include "os/index.h"

/* Whether it is a prefix that llboot installed, or is named like an archive. */
bool contents_can_be_read(const char *path);
/* Of a prefix, it leaves out the symbols, which `package` does too. */
bool contents_read(struct index *files, const char *path, struct diag *diag);

#endif
