#include "launcher/directives.h"

#include "os/file.h"

#include <ctype.h>
#include <string.h>

struct scanner {
    struct directives found;
    const char *guard;  /* the name in an opening #ifndef */
    size_t statements;  /* directives and lines of code so far */
    int depth;          /* of #if */
    int guard_depth;    /* 1 inside a guard */
    bool past_includes; /* something other than an include was seen */
    bool pragma_once;
};

bool include_is_table(const char *name)
{
    return text_ends(name, ".inc") || text_ends(name, ".def");
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *take_name(const char **cursor)
{
    const char *start = *cursor + strspn(*cursor, " \t"), *end = start;
    while (is_name_character(*end))
        end++;
    *cursor = end;
    return text_slice(start, (size_t)(end - start));
}

/* Copies the next line to `line`, joined at backslashes and without comments. */
static const char *read_logical_line(const char *c, struct buffer *line)
{
    buffer_clear(line);
    while (*c && *c != '\n') {
        size_t length = strcspn(c, "\n\\/\"");
        if (length == 0 && c[0] == '\\' && c[1] == '\n') {
            c += 2;
        } else if (length == 0 && c[0] == '/' && c[1] == '/') {
            c = strchrnul(c, '\n');
        } else if (length == 0 && c[0] == '/' && c[1] == '*') {
            const char *end = strstr(c + 2, "*/");
            c = end ? end + 2 : strchr(c, '\0');
            buffer_add(line, " ");
        } else {
            if (length ==
                0) /* a string, which may hold what looks like a comment, or one character */
                length = *c == '"' ? 1 + strcspn(c + 1, "\"\n") : 1;
            length += *c == '"' && c[length] == '"';
            buffer_add_bytes(line, c, length);
            c += length;
        }
    }
    return c + (*c == '\n');
}

static void scan_include(struct scanner *scanner, const char *rest)
{
    rest += strspn(rest, " \t");
    if (*rest != '"' && *rest != '<') {
        scanner->past_includes = true;
        return;
    }
    *LIST_ADD(scanner->found.includes) = (struct include){
        .name = text_slice(rest + 1, strcspn(rest + 1, "\">")),
        .quoted = *rest == '"',
        .leading = !scanner->past_includes,
        .conditional = scanner->depth > scanner->guard_depth,
        .defined_before = scanner->found.defined.count,
    };
}

static void scan_condition(struct scanner *scanner, const char *rest)
{
    while (*rest) {
        if (is_name_character(*rest))
            strings_add(&scanner->found.tested, take_name(&rest));
        else
            rest++;
    }
}

/* True if the directive is one of the two lines that open a guard, or #pragma once. */
static bool scan_guard(struct scanner *scanner, const char *word, const char *rest)
{
    if (scanner->statements == 1 && text_equal(word, "ifndef")) {
        scanner->guard = take_name(&rest);
        scanner->depth++;
        return true;
    }
    if (scanner->statements == 2 && scanner->guard) {
        if (text_equal(word, "define") && text_equal(take_name(&rest), scanner->guard)) {
            scanner->guard_depth = 1;
            scanner->found.guarded = true;
            return true;
        }
        strings_add(&scanner->found.tested, scanner->guard);
        scanner->past_includes = true;
    }
    bool once = text_equal(word, "pragma") && text_equal(take_name(&rest), "once");
    scanner->pragma_once |= once;
    return once;
}

static void scan_directive(struct scanner *scanner, const char *rest)
{
    const char *word = take_name(&rest);
    if (scan_guard(scanner, word, rest))
        return;
    if (text_equal(word, "include")) {
        scan_include(scanner, rest);
        return;
    }
    scanner->past_includes = true;
    if (text_equal(word, "define") || text_equal(word, "undef"))
        strings_add(&scanner->found.defined, take_name(&rest));
    else if (text_starts(word, "if") || text_starts(word, "elif"))
        scan_condition(scanner, rest);
    scanner->depth += text_starts(word, "if") - text_equal(word, "endif");
}

struct directives directives_scan(const char *text)
{
    struct scanner scanner = {0};
    struct buffer line = {0};
    while (*text) {
        text = read_logical_line(text, &line);
        size_t indent = strspn(line.data, WHITESPACE);
        if (indent == line.length)
            continue;
        scanner.statements++;
        scanner.found.code_size += line.length - indent;
        if (scanner.depth < scanner.guard_depth) /* text after the guard's #endif */
            scanner.found.guarded = false;
        if (line.data[indent] == '#')
            scan_directive(&scanner, line.data + indent + 1);
        else
            scanner.past_includes = true;
    }
    mem_free(line.data);
    scanner.found.guarded |= scanner.pragma_once;
    return scanner.found;
}

struct directives directives_of_file(const char *path)
{
    char *text = file_read(path, NULL);
    struct directives found = directives_scan(text ? text : "");
    mem_free(text);
    return found;
}
