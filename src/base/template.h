/* Text with ${name} in it, as the data files have. */
#ifndef LLBOOT_BASE_TEMPLATE_H
#define LLBOOT_BASE_TEMPLATE_H

#include "base/pairs.h"

/* In one pass, so that a value is never searched for placeholders itself. A null becomes nothing,
 * and a name that `values` lacks stays as it is: it may be CMake's or the shell's. */
const char *template_fill(const char *text, struct pairs values);

#endif
