/* The little of a plan that the launcher needs, in a file of its own: it is read for every compile.
 */
#ifndef LLBOOT_MODEL_LAUNCHER_SETTINGS_H
#define LLBOOT_MODEL_LAUNCHER_SETTINGS_H

#include "base/diag.h"
#include "model/plan.h"

struct launcher_settings {
    const char *work;
    long long jobs, memory;
    const char *source; /* the root of LLVM's tree */
    const char *llvm;   /* its version */
    bool ccache;
    const char *ccache_store; /* a folder or a URL; NULL for ccache's own */
    struct strings workers;   /* HOST:PORT/JOBS */
    LIST_OF(struct stage) stages;
};

struct launcher_settings launcher_settings_of(const struct plan *plan);
bool launcher_settings_write(const struct launcher_settings *settings, struct diag *diag);
/* With no settings file: no budget, no tables and no stages. */
struct launcher_settings launcher_settings_read(const char *work);

/* How tables name a file: from the root of the source, or else from the current folder. */
const char *launcher_short_name(const struct launcher_settings *settings, const char *path);

#endif
