/* A work directory: its mark, its lock, and what every step expects to find in it. */
#ifndef LLBOOT_ENGINE_WORKDIR_H
#define LLBOOT_ENGINE_WORKDIR_H

#include "base/diag.h"
#include "model/plan.h"

/* Creates the folder if need be, and locks it until this process and its children have ended.
 * Refuses a folder with someone else's files, and one that another llboot holds. */
enum exit_code workdir_claim(const char *work, struct diag *diag);

/* The same, but it takes no lock. */
enum exit_code workdir_mark(const char *work, struct diag *diag);

/* Stores the plan, this program as the launcher, the CMake hook, and a key for the workers. */
bool workdir_equip(const struct plan *plan, struct diag *diag);
struct plan *workdir_plan(const char *work, struct diag *diag);

/* The secret by which a worker knows this build; NULL if it cannot be read. */
const char *workdir_key(const char *work);

#endif
