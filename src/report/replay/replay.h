/* How long a finished build would take on another machine, and what it would wait for. */
#ifndef LLBOOT_REPORT_REPLAY_REPLAY_H
#define LLBOOT_REPORT_REPLAY_REPLAY_H

#include "base/diag.h"
#include "base/json.h"
#include "model/plan.h"

/* {"cores", "memory", "seconds", "steps": [{"id", "start", "seconds"}], "left_out": [ID],
 *  "critical_path": [{"step", "job", "start", "waited", "seconds"}]}; NULL if the journal cannot be
 * read. */
json_object *replay_build(const struct plan *plan, long cores, long long memory, struct diag *diag);
/* The same for the target `all` of any folder that Ninja has built. */
json_object *replay_ninja_folder(const char *folder, long cores, long long memory);

const char *replay_text(json_object *replay, bool markdown);

#endif
