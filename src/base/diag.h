/* Errors and warnings with a place and a remedy. Modules collect them; the command prints them. */
#ifndef LLBOOT_BASE_DIAG_H
#define LLBOOT_BASE_DIAG_H

#include "base/text.h"

#include <stdio.h>

enum exit_code {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_CHECK_FAILED = 3,
};

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct message {
    enum severity severity;
    const char *place; /* FILE:LINE, a flag or a variable; may be NULL */
    const char *what, *remedy;
};

/* All zeros is an empty collection. */
struct diag {
    LIST_OF(struct message) messages;
    size_t printed;
    bool failed;
};

void diag_add(struct diag *diag, enum severity severity, const char *place, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Attaches a remedy to the latest message. */
void diag_add_remedy(struct diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);

/* The failing forms yield false, so that `return diag_error(...)` reads as it should.
 * They are macros so that compilers and analysers can see that. */
static inline bool diag_false(void)
{
    return false;
}
#define diag_error(diag, ...) (diag_add(diag, SEVERITY_ERROR, __VA_ARGS__), diag_false())
#define diag_remedy(...) (diag_add_remedy(__VA_ARGS__), diag_false())
#define diag_warning(diag, ...) diag_add(diag, SEVERITY_WARNING, __VA_ARGS__)
#define diag_note(diag, ...) diag_add(diag, SEVERITY_NOTE, __VA_ARGS__)
/* "cannot VERB PATH: reason", from errno. */
#define diag_errno(...) (diag_add_errno(__VA_ARGS__), diag_false())
void diag_add_errno(struct diag *diag, const char *verb, const char *path);

/* Sets the remedy to the nearest of `known`, or to the whole list when none is near. */
void diag_suggest(struct diag *diag, const char *typed, struct strings known);

void diag_append(struct diag *diag, const struct diag *more);

/* Prints the messages that were not printed before. */
void diag_print(struct diag *diag, FILE *stream);

#endif
