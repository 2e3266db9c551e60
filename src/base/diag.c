#include "base/diag.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/param.h>

void diag_add(struct diag *diag, enum severity severity, const char *place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    *LIST_ADD(diag->messages) = (struct message){severity, place, text_vformat(format, args), NULL};
    va_end(args);
    diag->failed |= severity == SEVERITY_ERROR;
}

void diag_add_remedy(struct diag *diag, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag->messages.items[diag->messages.count - 1].remedy = text_vformat(format, args);
    va_end(args);
}

void diag_add_errno(struct diag *diag, const char *verb, const char *path)
{
    int cause = errno;
    diag_add(diag, SEVERITY_ERROR, NULL, "cannot %s %s: %s", verb, path, strerror(cause));
    if (cause == ENOSPC || cause == EDQUOT)
        diag_add_remedy(diag, "free some room on that file system, then run the same command");
    else if (cause == EACCES || cause == EROFS)
        diag_add_remedy(diag, "check the permissions, or choose a place that you may use");
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t width = strlen(b);
    size_t *row = mem_alloc((width + 1) * sizeof *row);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            size_t swap =
                diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(swap, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

void diag_suggest(struct diag *diag, const char *typed, struct strings known)
{
    const char *nearest = NULL;
    size_t best = strlen(typed) / 3 + 2;
    LIST_EACH (name, known) {
        size_t distance = edit_distance(typed, *name);
        if (distance < best) {
            best = distance;
            nearest = *name;
        }
    }
    if (nearest)
        diag_add_remedy(diag, "did you mean '%s'?", nearest);
    else
        diag_add_remedy(diag, "use one of: %s", strings_join(known, ", "));
}

void diag_append(struct diag *diag, const struct diag *more)
{
    LIST_EACH (message, more->messages)
        *LIST_ADD(diag->messages) = *message;
    diag->failed |= more->failed;
}

void diag_print(struct diag *diag, FILE *stream)
{
    static const char *const labels[] = {"note", "warning", "error"};
    for (; diag->printed < diag->messages.count; diag->printed++) {
        const struct message *message = &diag->messages.items[diag->printed];
        fprintf(stream, "%s: %s: %s\n", message->place ? message->place : "llboot",
                labels[message->severity], message->what);
        if (message->remedy)
            fprintf(stream, "  fix: %s\n", message->remedy);
    }
}
