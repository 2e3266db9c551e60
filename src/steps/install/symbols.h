/* The key `strip`: symbols move out of an install's programs, into an archive of their own. */
#ifndef LLBOOT_STEPS_INSTALL_SYMBOLS_H
#define LLBOOT_STEPS_INSTALL_SYMBOLS_H

#include "base/diag.h"
#include "model/plan.h"

/* Before the manifest is written. They wait in a folder beside `root`. */
bool symbols_split(const char *root, const struct plan *plan, struct diag *diag);
/* After it, since an install is whole without that archive. */
bool symbols_pack(const char *root, const struct plan *plan, struct diag *diag);

#endif
