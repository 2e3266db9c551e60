/* The step `fetch`: from the first origin that works to a checked archive, and the list of its
 * files. */
#ifndef LLBOOT_SOURCE_FETCH_H
#define LLBOOT_SOURCE_FETCH_H

#include "base/diag.h"
#include "base/json.h"

/* `with` has llvm, and either folder or origins: [{kind, location, name, sha256: []}]. */
enum exit_code step_fetch(json_object *plan, json_object *with, struct diag *diag);

/* Makes sure of UNPACKED_FOLDER, for files that the tree no longer holds. */
bool fetch_unpacked(json_object *plan, struct diag *diag);

/* Why the step must run again though its settings are the same; or else NULL. */
const char *fetch_outdated(json_object *plan);

#endif
