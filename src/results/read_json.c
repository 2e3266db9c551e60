/* lit's -o file, and llboot's results.json, which adds a few members to it.
 *
 * Most of such a file is the output of tests that passed. A parser that builds it all takes
 * gigabytes, so this one only finds where values start and end, and json-c decodes the few
 * that are needed. */
#include "results/read.h"

#include "base/json.h"
#include "os/store.h"

#include <stdlib.h>
#include <string.h>

enum { END = -1 };

struct reader {
    struct input *input;
    struct results *results;
    struct buffer key, name, code, output, repeat, elapsed;
    bool is_lit;
    bool is_ours, too_new;
    size_t first; /* the first test of this run */
};

/* The next byte that is not white space; it is not taken. */
static int peek(struct input *input)
{
    while (input_fill(input)) {
        input->next += strspn(input->next, WHITESPACE);
        if (input->next < input->end)
            return (unsigned char)*input->next;
    }
    return END;
}

static bool accept(struct input *input, char wanted)
{
    bool found = peek(input) == wanted;
    input->next += found;
    return found;
}

static void take(struct input *input, size_t length, struct buffer *raw)
{
    if (raw)
        buffer_add_bytes(raw, input->next, length);
    input->next += length;
}

static bool take_string(struct input *input, struct buffer *raw)
{
    take(input, 1, raw);
    while (input_fill(input)) {
        take(input, strcspn(input->next, "\"\\"), raw);
        if (input->next == input->end)
            continue;
        char stop = *input->next;
        take(input, 1, raw);
        if (stop != '\\')
            return stop == '"';
        if (input_fill(input))
            take(input, 1, raw);
    }
    return false;
}

/* Copies the text of the next value to `raw`, if that is not NULL. */
static bool take_value(struct input *input, struct buffer *raw)
{
    if (raw)
        buffer_clear(raw);
    size_t depth = 0;
    for (int next; (next = peek(input)) > 0;) {
        if (depth == 0 && strchr(",]}", next))
            return true;
        if (next != '"')
            take(input, 1, raw);
        else if (!take_string(input, raw))
            return false;
        else if (depth == 0)
            return true;
        depth += next == '{' || next == '[';
        depth -= next == '}' || next == ']';
    }
    return false;
}

/* NULL unless it is a string. */
static const char *decode(const struct buffer *raw)
{
    if (raw->length < 2 || raw->data[0] != '"')
        return NULL;
    if (!strchr(raw->data, '\\'))
        return text_slice(raw->data + 1, raw->length - 2);
    json_object *value = json_tokener_parse(raw->data);
    const char *text = value ? text_copy(json_object_get_string(value)) : NULL;
    json_object_put(value);
    return text;
}

/* Calls `member` after each key, to take the value. */
static bool read_object(struct reader *reader,
                        bool (*member)(struct reader *reader, const char *key))
{
    struct input *input = reader->input;
    if (!accept(input, '{'))
        return false;
    if (accept(input, '}'))
        return true;
    do {
        if (peek(input) != '"' || !take_value(input, &reader->key) || !accept(input, ':') ||
            !member(reader, reader->key.data))
            return false;
    } while (accept(input, ','));
    return accept(input, '}');
}

static enum lit_code code_of(struct reader *reader)
{
    const struct buffer *raw = &reader->code;
    for (enum lit_code code = 0; code < LIT_CODE_COUNT; code++)
        if (raw->length == strlen(lit_codes[code].code) + 2 &&
            text_starts(raw->data + 1, lit_codes[code].code))
            return code;
    return LIT_CODE_COUNT;
}

static bool read_test_member(struct reader *reader, const char *key)
{
    struct buffer *raw = NULL;
    if (text_equal(key, "\"name\""))
        raw = &reader->name;
    else if (text_equal(key, "\"code\""))
        raw = &reader->code;
    else if (text_equal(key, "\"elapsed\""))
        raw = &reader->elapsed;
    else if (text_equal(key, "\"repeat\""))
        raw = &reader->repeat;
    else if (text_equal(key, "\"output\"") && code_of(reader) != LIT_PASS)
        raw = &reader->output;
    return take_value(reader->input, raw);
}

/* lit lists a test's micro-results before it, as TEST:KEY, and does not count them. */
static void drop_micro_results(struct reader *reader, const char *test)
{
    struct results *results = reader->results;
    for (; results->tests.count > reader->first; results->tests.count--) {
        const char *key = text_after(results->tests.items[results->tests.count - 1].name, test);
        if (!key || *key != ':')
            return;
    }
}

static bool read_test(struct reader *reader)
{
    struct buffer *members[] = {&reader->name, &reader->code, &reader->output, &reader->repeat,
                                &reader->elapsed};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        buffer_clear(members[i]);
    if (!read_object(reader, read_test_member))
        return false;
    const char *name = decode(&reader->name);
    enum lit_code code = code_of(reader);
    if (!name || !reader->code.length)
        return false;
    reader->is_lit = true;
    if (code == LIT_CODE_COUNT) {
        results_add_gap(reader->results, "%s has the result code %.40s, which llboot does not know",
                        reader->input->name, reader->code.data);
    } else if (code != LIT_EXCLUDED) {
        if (!reader->is_ours)
            drop_micro_results(reader, name);
        struct test *test = results_add(reader->results, name, code);
        test->seconds = strtof(reader->elapsed.data, NULL);
        if (lit_failed(code) || code == LIT_FLAKYPASS) {
            test->output = decode(&reader->output);
            test->repeat = decode(&reader->repeat);
        }
    }
    return true;
}

static bool read_tests(struct reader *reader)
{
    if (!accept(reader->input, '['))
        return false;
    if (accept(reader->input, ']'))
        return reader->is_lit = true;
    do {
        if (!read_test(reader))
            return false;
    } while (accept(reader->input, ','));
    return accept(reader->input, ']');
}

static bool read_top_member(struct reader *reader, const char *key)
{
    if (text_equal(key, "\"tests\""))
        return read_tests(reader);
    reader->is_lit |= text_equal(key, "\"__version__\"");
    if (!strings_have(STRINGS("\"__version__\"", "\"llboot\"", "\"format\"", "\"llvm_version\"",
                              "\"facts\"", "\"incomplete\""),
                      key))
        return take_value(reader->input, NULL);
    if (!take_value(reader->input, &reader->output))
        return false;

    json_object *member = json_parse(text_format("{%s:%s}", key, reader->output.data));
    struct results *results = reader->results;
    struct strings version = json_strings(member, "__version__"),
                   gaps = json_strings(member, "incomplete");
    if (version.count)
        results->facts.llvm = strings_join(version, ".");
    if (json_text(member, "llvm_version"))
        results->facts.llvm = json_text(member, "llvm_version");
    if (json_get(member, "facts"))
        results->facts.words = json_strings(member, "facts");
    LIST_EACH (gap, gaps)
        results_add_gap(results, "%s", *gap);
    reader->is_ours |= text_equal(json_text(member, "llboot"), "results");
    reader->is_lit |= reader->is_ours;
    reader->too_new |= json_int(member, "format") > STORE_FORMAT;
    return true;
}

bool read_json(struct results *results, struct input *input, struct diag *diag)
{
    struct reader reader = {.input = input, .results = results};
    bool whole;
    do { /* `cat a.json b.json` is two runs */
        reader.first = results->tests.count;
        reader.is_ours = false;
        whole = read_object(&reader, read_top_member);
        results->end_unproven |= !reader.is_ours;
        if (whole && reader.is_lit && results->tests.count == reader.first &&
            !results->facts.words.count)
            results_add_gap(results, "%s holds a run with no tests", input->name);
    } while (whole && peek(input) != END);

    if (reader.is_lit && reader.too_new) {
        diag_error(diag, input->name, "a newer llboot wrote these results");
        return diag_remedy(diag, "use that llboot to read them");
    }
    if (reader.is_lit && !whole)
        results_add_gap(results, "%s is cut short or damaged: its JSON does not end properly",
                        input->name);
    return reader.is_lit;
}
