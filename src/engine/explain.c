#include "engine/explain.h"

#include "base/data.h"
#include "base/units.h"

#include <string.h>
#include <sys/statvfs.h>

enum { LINES_BEFORE = 6, LINES_AFTER = 12, LONGEST_LINE = 400, FEW_FILES = 100 };

static bool is_error(const char *line)
{
    return strstr(line, "error: ") || text_starts(line, "CMake Error") ||
           strstr(line, "undefined reference to");
}

/* Ninja's own lines, and the command that it repeats after FAILED. */
static bool is_noise(struct strings lines, size_t i)
{
    const char *line = lines.items[i];
    return (line[0] == '[' && line[1] >= '0' && line[1] <= '9') ||
           text_starts(line, "ninja: build stopped") || text_starts(line, "-- ") ||
           (i && text_starts(lines.items[i - 1], "FAILED: "));
}

const char *explain_excerpt(const char *log)
{
    struct strings lines = text_split(text_strip_escapes(text_copy(log)), "\r\n");
    size_t failed = 0;
    while (failed < lines.count && !text_starts(lines.items[failed], "FAILED: "))
        failed++;
    size_t error = failed < lines.count ? failed : 0;
    while (error < lines.count && (is_noise(lines, error) || !is_error(lines.items[error])))
        error++;

    bool found = error < lines.count || failed < lines.count;
    size_t start = error < lines.count ? error : failed, anchor = start;
    size_t before = found ? LINES_BEFORE : LINES_AFTER;
    while (start && anchor - start < before && !(found && is_noise(lines, start - 1)))
        start--;
    struct buffer excerpt = {0};
    for (size_t i = start; i < lines.count && i <= anchor + LINES_AFTER; i++) {
        if (i > anchor + 1 && is_noise(lines, i))
            break;
        if (!is_noise(lines, i) || !found)
            buffer_format(&excerpt, "%s%.*s", excerpt.length ? "\n" : "", LONGEST_LINE,
                          lines.items[i]);
    }
    return buffer_text(&excerpt);
}

static const struct node *signature_in(const char *log)
{
    LIST_EACH (signature, data_yaml("stages/signatures.yaml")->children) {
        struct strings phrases = node_words(signature, "says");
        const char *context = node_text(signature, "with");
        LIST_EACH (phrase, phrases)
            if (log && strstr(log, *phrase) && (!context || strstr(log, context)))
                return signature;
    }
    return NULL;
}

void explain_cause(const char *log, struct diag *diag)
{
    const struct node *signature = signature_in(log);
    if (signature) {
        diag_note(diag, NULL, "%s", node_text(signature, "cause"));
        diag_remedy(diag, "%s", node_text(signature, "remedy"));
    }
}

const char *explain_race(const char *log)
{
    const struct node *signature = signature_in(log);
    return node_get(signature, "retry") ? node_text(signature, "cause") : NULL;
}

void explain_full_disks(struct strings folders, struct diag *diag)
{
    LIST_EACH (folder, folders) {
        struct statvfs system;
        if (statvfs(*folder, &system) != 0)
            continue;
        long long room = (long long)system.f_bavail * (long long)system.f_frsize;
        if (room < GIB / 4 || (system.f_files && system.f_favail < FEW_FILES)) {
            diag_note(diag, NULL, "the file system of %s has only %s and %llu files left", *folder,
                      size_text(room), (unsigned long long)system.f_favail);
            diag_remedy(diag,
                        "free some room there, then run the same command; finished work is kept");
        }
    }
}

bool explain_is_the_machines(const char *log)
{
    return node_get(signature_in(log), "machine") != NULL;
}
