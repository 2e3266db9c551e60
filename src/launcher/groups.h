/* Which files of a batch compile together: what this work directory has learned, and the tables
 * that llboot ships. Both are only a first guess, which a compile then tests. */
#ifndef LLBOOT_LAUNCHER_GROUPS_H
#define LLBOOT_LAUNCHER_GROUPS_H

#include "model/launcher_settings.h"

struct groups {
    struct strings *items;
    size_t count, capacity;
};

/* Splits `members`, keeping their order. Files that no table knows go together. An exact stage goes
 * by llboot's tables alone, so that the past does not matter. */
struct groups groups_guess(const struct launcher_settings *settings, struct strings members,
                           bool exact);

bool groups_remember(const struct launcher_settings *settings, struct strings members,
                     struct groups groups, struct diag *diag);

#endif
