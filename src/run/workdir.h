/* A work directory: its mark, its lock, and what every step expects to find in it. */
#ifndef LLBOOT_RUN_WORKDIR_H
#define LLBOOT_RUN_WORKDIR_H

#include "base/diag.h"
#include "base/json.h"

/* Creates the folder if need be, and locks it until this process and its children have ended.
 * Refuses a folder with someone else's files, and one that another llboot holds. */
enum exit_code workdir_claim(const char *work, struct diag *diag);

/* Stores the plan, this program as the launcher, and the CMake hook. */
bool workdir_equip(json_object *plan, struct diag *diag);
json_object *workdir_plan(const char *work, struct diag *diag);

const char *workdir_log(const char *work, const char *step);

#endif
