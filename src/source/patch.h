/* The step `patch`. The series is applied to pristine copies of the files that it touches, and
 * only files that then differ are written, so a changed series rebuilds no more than it must. */
#ifndef LLBOOT_SOURCE_PATCH_H
#define LLBOOT_SOURCE_PATCH_H

#include "base/diag.h"
#include "base/json.h"

/* Beside an unpacked tree: the files as they were before any patch. */
#define ORIGINALS_SUFFIX ".originals"

/* `with` has tree, series: [{name, text}], and copy_of if the tree mirrors a user's folder. */
enum exit_code step_patch(json_object *plan, json_object *with, struct diag *diag);

#endif
