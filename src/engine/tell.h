/* How a step speaks to the person who watches the build. All else that it prints is only logged. */
#ifndef LLBOOT_ENGINE_TELL_H
#define LLBOOT_ENGINE_TELL_H

#include "base/diag.h"

/* Such lines start with this. */
#define TELL_MARK "llboot> "

const char *tell_text(const char *text);
void tell(const char *text);
/* Those that were not printed before. */
const char *tell_messages_text(struct diag *diag);
void tell_messages(struct diag *diag);
/* In Ninja's form: "[12/345]". */
void tell_count(size_t done, size_t total);

#endif
