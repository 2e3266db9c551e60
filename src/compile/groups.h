/* Which files of a batch compile together: what this work directory has learned, and the tables
 * that llboot ships. Both are only a first guess, which a compile then tests. */
#ifndef LLBOOT_COMPILE_GROUPS_H
#define LLBOOT_COMPILE_GROUPS_H

#include "compile/settings.h"

struct groups {
    struct strings *items;
    size_t count, capacity;
};

/* Splits `members`, keeping their order. Files that no table knows go together. */
struct groups groups_guess(const struct launcher_settings *settings, struct strings members);

bool groups_remember(const struct launcher_settings *settings, struct strings members,
                     struct groups groups, struct diag *diag);

#endif
