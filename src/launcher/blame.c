#include "launcher/blame.h"

#include <signal.h>
#include <string.h>

static bool says(const char *output, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (strstr(output, *phrases))
            return true;
    return false;
}

enum failure failure_of(const struct outcome *outcome)
{
    static const char *const machine[] = {"No space left on device",
                                          "Disk quota exceeded",
                                          "Input/output error",
                                          "Terminated signal",
                                          "Interrupt signal",
                                          "built without a part that it needs",
                                          NULL};
    static const char *const memory[] = {"Killed signal",
                                         "execute command: Killed",
                                         "signal 9 [",
                                         "LLVM ERROR: out of memory",
                                         ": out of memory allocating",
                                         "virtual memory exhausted",
                                         NULL};
    static const char *const crash[] = {"internal compiler error", "PLEASE submit a bug report",
                                        NULL};
    if (outcome->status == 0)
        return FAILURE_NONE;
    if (says(outcome->output, machine))
        return FAILURE_MACHINE;
    if (outcome->signal == SIGKILL || says(outcome->output, memory))
        return FAILURE_MEMORY;
    if (says(outcome->output, crash))
        return FAILURE_CRASH;
    bool rejected = strstr(outcome->output, "error: ") || strstr(outcome->output, "Error: ");
    return outcome->status == 1 && rejected ? FAILURE_SOURCE : FAILURE_MACHINE;
}

static const char *member_at(const char *location, struct strings members)
{
    LIST_EACH (member, members) {
        const char *rest = text_after(location, *member);
        if (rest && *rest == ':')
            return *member;
    }
    return NULL;
}

struct strings blame_members(const char *output, struct strings members)
{
    struct strings blamed = {0};
    const char *root = NULL;      /* of the latest include chain; compilers do not repeat one */
    const char *requester = NULL; /* GCC names it before the error */
    const char *suspect = NULL;   /* clang names the requester after the error */
    char *cursor = text_strip_escapes(text_copy(output));
    for (const char *line; (line = text_next_line(&cursor));) {
        const char *chain = text_after(line, "In file included from ");
        if (!chain)
            chain = text_after(line + strspn(line, " "), "from ");
        const char *member = member_at(chain ? chain : line, members);
        if (chain) {
            root = member ? member : root;
        } else if (member && strstr(line, "required from here")) {
            requester = member;
        } else if (member && suspect && strstr(line, "requested here")) {
            suspect = member;
        } else if (strstr(line, " error: ")) {
            strings_add(&blamed, suspect);
            strings_add(&blamed, member ? member : requester);
            suspect = member || requester ? NULL : root;
            requester = NULL;
        }
    }
    strings_add(&blamed, suspect);

    struct strings ordered = {0};
    LIST_EACH (member, members)
        if (strings_have(blamed, *member))
            strings_add(&ordered, *member);
    return ordered;
}
