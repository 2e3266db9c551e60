/* When each step ran and how much memory the build had, on a clock that stands still between
 * runs: a build may be resumed days later. */
#ifndef LLBOOT_REPORT_TIMELINE_H
#define LLBOOT_REPORT_TIMELINE_H

#include "base/json.h"

/* {"seconds", "runs": [{"step", "state", "start", "seconds"}], "memory": [{"at", "bytes"}]} */
json_object *timeline_of(const char *work);

#endif
