#include "steps/stage/ninja.h"

#include "base/units.h"
#include "model/layout.h"

#include <string.h>

#define AND " && "

struct strings ninja_commands(const char *ninja, const char *build, const char *target, bool alone)
{
    struct strings argv = STRINGS(ninja, "-C", build, "-t", "commands", alone ? "-s" : NULL),
                   lines = {0};
    strings_add(&argv, target);
    char *cursor = process_ask(argv);
    for (const char *line; (line = text_next_line(&cursor));)
        strings_add(&lines, line);
    return lines;
}

/* CMake writes "COMMAND", ": && COMMAND && :" or "cd FOLDER && COMMAND". */
struct command ninja_command_parse(const char *line, bool *is_all)
{
    struct command command = {0};
    while (line && !command.argv.count) {
        const char *joint = strstr(line, AND);
        struct strings words = shell_split(joint ? text_slice(line, (size_t)(joint - line)) : line);
        line = joint ? joint + strlen(AND) : NULL;
        if (!words.count)
            break;
        if (words.count == 2 && text_equal(words.items[0], "cd"))
            command.folder = words.items[1];
        else if (!text_equal(words.items[0], ":"))
            command.argv = words;
    }
    if (is_all)
        *is_all = !line || text_equal(line, ":");
    return command;
}

struct strings ninja_launched(const char *line)
{
    struct strings argv =
        strstr(line, LAUNCHER_NAME) ? ninja_command_parse(line, NULL).argv : (struct strings){0};
    return argv.count > 1 && text_ends(argv.items[0], LAUNCHER_NAME) ? strings_from(argv.items + 1)
                                                                     : (struct strings){0};
}
