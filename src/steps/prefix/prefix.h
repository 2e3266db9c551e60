/* A prefix as it is now, held against what was installed there. */
#ifndef LLBOOT_STEPS_PREFIX_PREFIX_H
#define LLBOOT_STEPS_PREFIX_PREFIX_H

#include "base/json.h"
#include "host/gpu/table.h"
#include "model/plan.h"
#include "os/index.h"

/* With no secrets, which those of 0.1.0 may hold. NULL if llboot did not install there. */
json_object *manifest_read(const char *prefix);
/* A digest of its files; NULL with no manifest. */
const char *manifest_identity(json_object *manifest);

/* Empty if there is none. */
struct offload_table prefix_table(const char *prefix);
bool prefix_write_table(const char *prefix, const struct offload_table *table, struct diag *diag);

/* Says so if other users cannot read it. */
void prefix_note_readers(const char *prefix, struct diag *diag);

/* Those that hold Python bindings, as whole paths. */
struct strings prefix_python_folders(const char *root);

struct prefix {
    const char *path;
    json_object *manifest; /* NULL if llboot did not install there */
    struct index files;    /* empty without a manifest: the prefix might be all of /usr */
    struct strings missing;
    struct strings damaged; /* files whose content or kind has changed, but for the following */
    struct strings edited; /* those of steps/prefix/site.h, which people and llboot-relocate edit */
    struct strings foreign;
};

/* `work` may be NULL. Its receipt stands in for a manifest that is gone. */
bool prefix_examine(struct prefix *prefix, const char *path, const char *work, struct diag *diag);

/* Whether the plan's install may replace it: nothing in it would be lost. */
bool prefix_is_replaceable(struct prefix *prefix, const struct plan *plan, struct diag *diag);

/* What is wrong with the plan's install, such as "bin/clang changed in the prefix"; NULL if nothing
 * is. */
const char *prefix_fault(const struct plan *plan);

#endif
