/* Who may use a folder: its group, its mode and its access lists. */
#ifndef LLBOOT_OS_ACCESS_H
#define LLBOOT_OS_ACCESS_H

#include "base/diag.h"

/* Gives all in `to` the group of `from`, and each folder the mode and lists of its namesake. */
bool access_copy(const char *from, const char *to, struct diag *diag);

#endif
