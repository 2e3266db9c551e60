#include "results/cause.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_CAUSE = 200 };

/* lit echoes the test's own commands, which may well have "error" in them. */
static bool is_echo(const char *line)
{
    return text_starts(line, "RUN: ") || text_starts(line, "+ ") || text_starts(line, "$ ") ||
           text_starts(line, "# RUN: ") || text_starts(line, "# executed command") ||
           strstr(line, "# RUN: at line") || strstr(line, "error: command failed with exit status");
}

static const char *error_in(const char *line)
{
    static const char *const marks[] = {"fatal error: ",
                                        "error: ",
                                        "Error: ",
                                        "ERROR: ",
                                        "error while loading",
                                        "Assertion ",
                                        "Segmentation fault",
                                        "Permission denied",
                                        "command not found",
                                        "No such file or directory"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(line, marks[i]))
            return strstr(line, marks[i]);
    return NULL;
}

/* Folders, addresses and the test's own name differ from test to test. */
static const char *generalise(const char *line, const char *test)
{
    const char *file = strrchr(test, '/') ? strrchr(test, '/') : strrchr(test, ' ');
    struct strings words = text_split(line, " \t");
    LIST_EACH (word, words) {
        const char *slash = strchr(*word, '/');
        if (file && strlen(file) > 3 && strstr(*word, file + 1))
            *word = "(the test)";
        else if (slash && (slash == *word || !isalnum((unsigned char)slash[-1])))
            *word = text_format("%.*s%s", (int)(slash - *word), *word, strrchr(slash, '/') + 1);
        else if (text_starts(*word, "0x") && strlen(*word) > 8)
            *word = "0x...";
    }
    char *cause = strings_join(words, " ");
    size_t length = strnlen(cause, LONGEST_CAUSE);
    while (length && (cause[length] & 0xc0) == 0x80) /* not inside a UTF-8 character */
        length--;
    cause[length] = '\0';
    return cause;
}

/* gtest's output starts with its command, then has the failed check's place on a line of its own.
 */
static char *after_gtest_preamble(char *output)
{
    static const char opening[] = "Script:\n--\n", closing[] = "\n--\n";
    char *end = text_starts(output, opening) ? strstr(output + strlen(opening), closing) : NULL;
    if (!end ||
        !memmem(output, (size_t)(end - output), "--gtest_filter=", strlen("--gtest_filter=")))
        return output;
    char *place = end + strlen(closing), *next = strchr(place, '\n');
    return next && next > place && isdigit((unsigned char)next[-1]) && next[1] ? next + 1 : place;
}

const char *failure_cause(const struct test *test)
{
    if (test->code == LIT_TIMEOUT)
        return "the test ran out of time";
    if (test->code == LIT_XPASS)
        return "the test passed, and is marked as failing";
    char *copy = text_strip_escapes(text_replace(test->output ? test->output : "", "\r", "\n")),
         *cursor = after_gtest_preamble(copy);
    const char *first = NULL, *error = NULL;
    for (const char *line; !error && (line = text_next_line(&cursor));) {
        first = first || !*line ? first : line;
        error = is_echo(line) ? NULL : error_in(line);
    }
    const char *cause =
        error || first ? generalise(error ? error : first, test->name) : "no output was recorded";
    mem_free(copy);
    return cause;
}
