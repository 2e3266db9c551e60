#include "results/log_line.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define STARS "********************"
#define DIGITS "0123456789"

static bool is_clock(const char *c)
{
    return isdigit((unsigned char)c[0]) && isdigit((unsigned char)c[1]) && c[2] == ':' &&
           isdigit((unsigned char)c[3]) && isdigit((unsigned char)c[4]);
}

/* "2025-01-31T12:00:00.123Z ", "[12:00:00] ", "[ 123s] ", "#8 12.3 " and the like. */
static char *after_stamp(char *text)
{
    if (text_starts(text, "\033_") && strchr(text, '\a')) /* Buildkite */
        return strchr(text, '\a') + 1;
    char *c = text + (*text == '[' || *text == '#');
    c += *text == '[' ? strspn(c, " ") : 0;
    if (!isdigit((unsigned char)*c))
        return text;
    bool clock = false;
    for (; *c &&
           (strchr(DIGITS "-:.,/+TZ", *c) || (*c == ' ' && !clock && isdigit((unsigned char)c[1])));
         c++)
        clock |= is_clock(c);
    if (*text == '[') {
        bool seconds = text_starts(c, "s]");
        c += strspn(c, " sAMPUTC");
        if (*c++ != ']' || !(clock || seconds))
            return text;
    } else if (!clock && !(*text == '#' && *c == ' ' && memchr(text, '.', (size_t)(c - text)))) {
        return text;
    }
    if (c[0] == ' ' && strspn(c + 1, DIGITS) == 2 && (c[3] == 'O' || c[3] == 'E')) /* GitLab */
        c += 4 + (c[4] == '+');
    return c + (*c == ' ');
}

static char *clean(char *text)
{
    /* `gh run view --log` puts the job and the step first, ended by tabs. */
    char *tab = strchr(text, '\t');
    tab = tab ? strchr(tab + 1, '\t') : NULL;
    if (tab && after_stamp(tab + 1) != tab + 1)
        text = tab + 1;
    text = after_stamp(text_strip_escapes(text));
    for (size_t length = strlen(text); length && strchr(" \t\017", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static bool take_number(const char **cursor, size_t *number)
{
    size_t digits = strspn(*cursor, DIGITS);
    if (!digits || digits > 9)
        return false;
    *number = strtoul(*cursor, NULL, 10);
    *cursor += digits;
    return true;
}

static bool take_text(const char **cursor, const char *text)
{
    const char *rest = text_after(*cursor, text);
    if (rest)
        *cursor = rest;
    return rest != NULL;
}

static bool parse_result(const char *c, struct log_line *line)
{
    const char *open = strrchr(c, '(');
    if (!take_text(&c, lit_codes[line->code].code) || !take_text(&c, ": ") || !open || open <= c)
        return false;
    line->name = c;
    line->name_length = (size_t)(open - 1 - c);
    c = open + 1;
    return take_number(&c, &line->count) && take_text(&c, " of ") &&
           take_number(&c, &line->total) && text_ends(c, ")");
}

static enum log_kind parse_labelled(const char *c, struct log_line *line)
{
    if (!take_text(&c, lit_codes[line->code].label))
        return LOG_OTHER;
    if (take_text(&c, " Tests ("))
        return take_number(&c, &line->count) && text_equal(c, "):") ? LOG_LIST : LOG_OTHER;
    c += strspn(c, " ");
    if (!take_text(&c, ":"))
        return LOG_OTHER;
    c += strspn(c, " ");
    if (!take_number(&c, &line->count))
        return LOG_OTHER;
    line->has_percentage = text_starts(c, " (") && text_ends(c, "%)");
    return line->has_percentage || !*c ? LOG_COUNT : LOG_OTHER;
}

static bool parse_header(const char *c, struct log_line *line)
{
    c = strstr(c, "-- Testing: ");
    if (!c || !take_text(&c, "-- Testing: ") || !take_number(&c, &line->count))
        return false;
    line->total = line->count;
    return (!take_text(&c, " of ") || take_number(&c, &line->total)) && text_starts(c, " tests");
}

static bool parse_stopped(const char *c, struct log_line *line)
{
    static const char *const signs[][2] = {
        {"reached timeout, skipping", "lit reached its time limit"},
        {"maximum number of test failures, skipping", "lit stopped at --max-failures"},
        {"interrupted by user", "the run was interrupted"},
        {"did not discover any tests", "lit found no tests"},
        {"did not match any tests", "lit's filter matched no tests"},
        {" does nothing, ", "a check target ran no tests"},
        {": fatal: ", "lit could not start"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        bool vague = i == COUNT_OF(signs) - 1;
        if (strstr(c, signs[i][0]) && (!vague || strstr(c, "lit")) && !text_starts(c, "-- ")) {
            line->name = signs[i][1];
            return true;
        }
    }
    return false;
}

/* A suite may add result codes of its own. */
static bool parse_own_code(const char *c, struct log_line *line)
{
    size_t length = strspn(c, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    line->name = c;
    line->name_length = length;
    return length && c[length] == ':' && fnmatch(": * :: * ([0-9]* of [0-9]*)", c + length, 0) == 0;
}

static bool parse_title(const char *c, struct log_line *line)
{
    c = strstr(c, "] Running ");
    if (!c || !take_text(&c, "] Running "))
        return false;
    take_text(&c, "the ");
    const char *end = strstr(c, " regression test");
    end = end ? end : strstr(c, " test");
    line->name = c;
    line->name_length = end ? (size_t)(end - c) : 0;
    return true;
}

static enum log_kind parse_build_failure(const char *c)
{
    const char *make = strstr(c, ": *** ");
    if (make && !strstr(text_slice(c, (size_t)(make - c)), "make"))
        make = NULL;
    bool failed = text_starts(c, "FAILED: ") || (make && strstr(make, "] Error "));
    /* make's own exit status is 2, so that is a make above the one that failed. */
    if (strstr(c, "ninja: build stopped") || (make && text_ends(make, "] Error 2")))
        return LOG_BUILD_STOPPED;
    if (strstr(c, "ninja: error: ") || (make && text_ends(make, "Stop.")) ||
        (failed && (text_ends(c, ".o") || strstr(c, ".o ") || strstr(c, ".o]"))))
        return LOG_BUILD_BROKEN;
    return failed && !text_ends(c, "(ignored)") ? LOG_BUILD_FAILED : LOG_OTHER;
}

static enum log_kind classify(const char *c, struct log_line *line)
{
    if (!*c)
        return LOG_BLANK;
    if (text_equal(c, STARS))
        return LOG_STARS;
    if (take_text(&c, STARS " TEST '")) {
        const char *end = strrchr(c, '\'');
        line->name = c;
        line->name_length = end ? (size_t)(end - c) : 0;
        return end && text_starts(end, "' FAILED") ? LOG_OUTPUT : LOG_OTHER;
    }
    if (text_starts(c, "Testing Time: "))
        return LOG_TIME;
    if (take_text(&c, "Total Discovered Tests: "))
        return take_number(&c, &line->total) ? LOG_TOTAL : LOG_OTHER;
    for (line->code = 0; line->code < LIT_CODE_COUNT; line->code++) {
        if (*c != *lit_codes[line->code].code && *c != *lit_codes[line->code].label)
            continue;
        enum log_kind kind = parse_result(c, line) ? LOG_RESULT : parse_labelled(c, line);
        if (kind != LOG_OTHER)
            return kind;
    }
    if (parse_header(c, line))
        return LOG_HEADER;
    if (parse_stopped(c, line))
        return LOG_STOPPED;
    if (!text_starts(c, "FAILED") && parse_own_code(c, line))
        return LOG_RESULT;
    if (text_starts(c, "<testsuite") || strstr(c, "\"__version__\": [") ||
        text_starts(c, "{\"llboot\":\"results\""))
        return LOG_REPORT;
    return parse_title(c, line) ? LOG_TITLE : parse_build_failure(c);
}

static struct log_line parse_clean(const char *text)
{
    struct log_line line = {.text = text};
    line.kind = classify(text + strspn(text, " \t\017"), &line);
    return line;
}

struct log_line log_line_parse(char *text)
{
    return parse_clean(clean(text));
}

/* The length of the padding and the word at `c`, if that word has a digit in it; or else 0. */
static size_t numbered_word(const char *c)
{
    const char *end = c + strspn(c, " ");
    bool digit = false;
    for (; isalnum((unsigned char)*end); end++)
        digit |= isdigit((unsigned char)*end) != 0;
    return digit ? (size_t)(end - c) : 0;
}

struct log_line log_line_without(struct log_line line, const char *prefix)
{
    const char *c = line.text;
    while (*c && *prefix) {
        size_t here = numbered_word(c), there = numbered_word(prefix);
        if (!(here && there) && *c != *prefix)
            return line;
        c += here && there ? here : 1;
        prefix += here && there ? there : 1;
    }
    return prefix[strspn(prefix, " \t")] ? line : parse_clean(c);
}

const char *log_line_prefix(const struct log_line *line)
{
    const char *text = line->text;
    if (!strstr(text, " :: ") && !strstr(text, "Testing Time: ") && !strstr(text, " Tests ("))
        return NULL;
    for (const char *c = text + 1; *c; c++) {
        if (isalnum((unsigned char)c[-1]) || !(isupper((unsigned char)*c) || *c == '*'))
            continue;
        enum log_kind kind = parse_clean(c).kind;
        if (kind == LOG_RESULT || kind == LOG_OUTPUT || kind == LOG_LIST || kind == LOG_TIME)
            return text_slice(text, (size_t)(c - text));
    }
    return NULL;
}
