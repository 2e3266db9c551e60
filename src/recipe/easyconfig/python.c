#include "recipe/easyconfig/python.h"

#include "os/input.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The size counts what a name repeats, too. */
enum { MAX_BYTES = 1 << 20, MAX_DEPTH = 16 };

struct parser {
    const char *path, *next;
    int line, depth, brackets;
    size_t size;
    bool skipping; /* in the body of an `if` that does not hold */
    json_object *constants;
    struct assignments *result;
    struct diag *diag;
};

static const char *place(const struct parser *parser)
{
    return text_format("%s:%d", parser->path, parser->line);
}

static bool refuse(struct parser *parser, const char *what)
{
    diag_error(parser->diag, place(parser), "%s", what);
    return diag_remedy(parser->diag, "llboot runs no Python: write plain `name = value` lines");
}

static bool expected(struct parser *parser, const char *what)
{
    int length = (int)strcspn(parser->next, "\n");
    const char *found = length ? text_format("`%.*s`", length, parser->next)
                               : text_format("the end of the %s", *parser->next ? "line" : "file");
    if (text_starts(parser->next, "\u00a0"))
        found = "a no-break space, as text from a web page has";
    return refuse(parser, text_format("expected %s, and found %s", what, found));
}

/* Inside brackets, line ends are blank too. */
static void skip_blanks(struct parser *parser)
{
    for (;; parser->next++, parser->line++) {
        parser->next += strspn(parser->next, " \t\f");
        if (*parser->next == '#')
            parser->next += strcspn(parser->next, "\n");
        if (*parser->next != '\n' || !parser->brackets)
            return;
    }
}

static bool take(struct parser *parser, const char *token)
{
    skip_blanks(parser);
    bool found = text_starts(parser->next, token);
    parser->next += found ? strlen(token) : 0;
    return found;
}

static const char *take_name(struct parser *parser)
{
    skip_blanks(parser);
    const char *start = parser->next;
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_')
        parser->next++;
    return text_slice(start, (size_t)(parser->next - start));
}

static bool read_string(struct parser *parser, json_object **value)
{
    const char *at = parser->next, *escapes = "\\'\"nt", *meanings = "\\'\"\n\t";
    const char *quote = text_slice(at, at[1] == *at && at[2] == *at ? 3 : 1);
    struct buffer text = {0};
    int lines = 0;
    for (at += strlen(quote); !text_starts(at, quote); at++) {
        if (!*at || (*at == '\n' && !quote[1]))
            return refuse(parser, "this string has no closing quote");
        bool escaped = *at == '\\'; /* every line ends in a newline, so something follows */
        const char *escape = escaped ? strchr(escapes, *++at) : NULL;
        if (!escaped)
            buffer_add_bytes(&text, at, 1);
        else if (escape)
            buffer_add_bytes(&text, meanings + (escape - escapes), 1);
        else if (*at != '\n')
            return refuse(parser, text_format("the escape \\%c is not read", *at));
        lines += *at == '\n';
    }
    parser->line += lines;
    parser->next = at + strlen(quote);
    *value = json_adopt(json_object_new_string(buffer_text(&text)));
    return true;
}

static bool read_value(struct parser *parser, json_object **value);

static bool read_items(struct parser *parser, const char *closer, json_object **value)
{
    bool is_dict = *closer == '}', comma = true;
    if (++parser->brackets > MAX_DEPTH)
        return refuse(parser, text_format("this is nested more than %d deep", MAX_DEPTH));
    *value = is_dict ? json_new() : json_new_array();
    while (!take(parser, closer)) {
        json_object *item, *key = NULL;
        if (!comma)
            return expected(parser, text_format("a comma or %s", closer));
        if (is_dict && !read_value(parser, &key))
            return false;
        if (is_dict && (!json_object_is_type(key, json_type_string) || !take(parser, ":")))
            return expected(parser, "a string and a colon");
        if (!read_value(parser, &item))
            return false;
        if (is_dict)
            json_put(*value, json_object_get_string(key), item);
        else
            json_object_array_add(*value, json_object_get(item));
        comma = take(parser, ",");
    }
    parser->brackets--;
    if (*closer == ')' && !comma) /* only a comma makes a tuple */
        *value = json_count(*value) == 1 ? json_at(*value, 0) : *value;
    return true;
}

static bool look_up(struct parser *parser, const char *name, json_object **value)
{
    if (!json_object_object_get_ex(parser->result->values, name, value) &&
        !json_object_object_get_ex(parser->constants, name, value) && !parser->skipping)
        return refuse(parser, text_format("'%s' has no value here", name));
    parser->size += *value ? strlen(json_compact(*value)) : 0;
    return parser->size <= MAX_BYTES || refuse(parser, "these values repeat to more than 1 MiB");
}

static bool read_atom(struct parser *parser, json_object **value)
{
    *value = NULL;
    if (take(parser, "["))
        return read_items(parser, "]", value);
    if (take(parser, "("))
        return read_items(parser, ")", value);
    if (take(parser, "{"))
        return read_items(parser, "}", value);
    if (*parser->next == '\'' || *parser->next == '"')
        return read_string(parser, value);

    const char *start = parser->next, *word = take_name(parser);
    long number;
    if (!*word || (*parser->next && strchr("(['\".", *parser->next))) {
        parser->next = start;
        return expected(parser, "a plain value");
    }
    if (text_to_count(word, &number))
        *value = json_adopt(json_object_new_int64(number));
    else if (text_equal(word, "True") || text_equal(word, "False"))
        *value = json_adopt(json_object_new_boolean(*word == 'T'));
    else if (!text_equal(word, "None"))
        return look_up(parser, word, value);
    return true;
}

static bool read_value(struct parser *parser, json_object **value)
{
    if (!read_atom(parser, value))
        return false;
    while (take(parser, "*")) {
        json_object *factor;
        int64_t product;
        if (!read_atom(parser, &factor))
            return false;
        if (!json_object_is_type(*value, json_type_int) ||
            !json_object_is_type(factor, json_type_int) ||
            __builtin_mul_overflow(json_object_get_int64(*value), json_object_get_int64(factor),
                                   &product))
            return refuse(parser, "only whole numbers of ordinary size can be multiplied");
        *value = json_adopt(json_object_new_int64(product));
    }
    return true;
}

static bool add_to(struct parser *parser, const char *name, json_object **value)
{
    json_object *old, *more = *value;
    if (!look_up(parser, name, &old))
        return false;
    enum json_type type = json_object_get_type(more);
    if (!json_object_is_type(old, type) || (type != json_type_string && type != json_type_array))
        return refuse(parser, "+= joins two lists or two strings");
    if (type == json_type_string) {
        *value = json_adopt(json_object_new_string(
            text_format("%s%s", json_object_get_string(old), json_object_get_string(more))));
        return true;
    }
    *value = json_new_array();
    for (size_t i = 0; i < json_count(old) + json_count(more); i++)
        json_object_array_add(*value, json_object_get(i < json_count(old)
                                                          ? json_at(old, i)
                                                          : json_at(more, i - json_count(old))));
    return true;
}

static bool end_line(struct parser *parser)
{
    if (!take(parser, "\n"))
        return expected(parser, "the end of the line");
    parser->line++;
    return true;
}

/* Goes to the start of the next line that has a statement, and measures it; -1 at the end. */
static long next_indentation(struct parser *parser)
{
    for (;; parser->line++) {
        const char *start = parser->next;
        if (!take(parser, "\n")) {
            long indentation = *parser->next ? parser->next - start : -1;
            parser->next = start;
            return indentation;
        }
    }
}

static bool read_block(struct parser *parser, long indentation);

static bool read_if(struct parser *parser, long indentation)
{
    json_object *left, *right;
    if (!read_value(parser, &left))
        return false;
    bool wants_equal = take(parser, "==");
    if (!wants_equal && !take(parser, "!="))
        return expected(parser, "== or !=");
    if (!read_value(parser, &right) || !(take(parser, ":") || expected(parser, "a colon")) ||
        !end_line(parser))
        return false;
    long inner = next_indentation(parser);
    if (inner <= indentation || ++parser->depth > MAX_DEPTH)
        return expected(parser, "an indented line, not too deep");
    bool was_skipping = parser->skipping;
    parser->skipping |= (json_object_equal(left, right) != 0) != wants_equal;
    bool ok = read_block(parser, inner);
    parser->skipping = was_skipping;
    parser->depth--;
    return ok;
}

static bool read_statement(struct parser *parser, long indentation)
{
    const char *start = parser->next + indentation, *where = place(parser),
               *name = take_name(parser);
    if (text_equal(name, "if"))
        return read_if(parser, indentation);
    bool adds = take(parser, "+=");
    if (!*name || isdigit((unsigned char)*name) || (!adds && !take(parser, "="))) {
        parser->next = start;
        return expected(parser, "an assignment");
    }
    json_object *value;
    if (!read_value(parser, &value) || (adds && !parser->skipping && !add_to(parser, name, &value)))
        return false;
    if (!parser->skipping) {
        json_put(parser->result->values, name, value);
        json_put_text(parser->result->places, name, where);
    }
    return end_line(parser);
}

static bool read_block(struct parser *parser, long indentation)
{
    for (long found; (found = next_indentation(parser)) >= indentation;) {
        if (found > indentation)
            return refuse(parser, "this line is indented unlike those around it");
        if (!read_statement(parser, indentation))
            return false;
    }
    return true;
}

bool python_read(const char *path, json_object *constants, struct assignments *result,
                 struct diag *diag)
{
    struct input input;
    struct buffer text = {0}, line = {0};
    bool ended;
    if (!input_open(&input, path, diag))
        return false;
    while (text.length <= MAX_BYTES && input_line(&input, &line, &ended))
        buffer_format(&text, "%s\n", buffer_text(&line));
    input_close(&input);
    if (text.length > MAX_BYTES || input.damage) {
        diag_error(diag, path, "this is no easyconfig: %s",
                   input.damage ? input.damage : "it is larger than 1 MiB");
        return diag_remedy(diag, "check the file's name");
    }
    *result = (struct assignments){json_new(), json_new()};
    struct parser parser = {.path = path,
                            .next = buffer_text(&text),
                            .line = 1,
                            .constants = constants,
                            .result = result,
                            .diag = diag};
    return read_block(&parser, 0);
}
