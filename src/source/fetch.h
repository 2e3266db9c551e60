/* The step `fetch`: from the first origin that works to a checked, unpacked tree. */
#ifndef LLBOOT_SOURCE_FETCH_H
#define LLBOOT_SOURCE_FETCH_H

#include "base/diag.h"
#include "base/json.h"

/* Beside the tree: which archive it came from. */
#define ORIGIN_SUFFIX ".origin.json"

/* `with` has llvm, tree, and either folder or origins: [{kind, location, name, sha256: []}]. */
enum exit_code step_fetch(json_object *plan, json_object *with, struct diag *diag);

#endif
