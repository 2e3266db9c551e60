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

/* Removes what llboot put in a claimed work directory, and then the folder if that empties it. */
bool workdir_clean(const char *work, bool only_headers, long long *freed, struct diag *diag);

const char *workdir_log(const char *work, const char *step);

/* Before a step runs again that did not finish: CMake would trust the half-written files and the
 * failed probes of a configure that was cut. */
bool workdir_discard_leftovers(const char *work, const char *step, struct diag *diag);

/* The step stageN.prepare: an empty CMake cache, and the .cfg files that pin the host's GCC. */
enum exit_code step_prepare(json_object *plan, json_object *with, struct diag *diag);

#endif
