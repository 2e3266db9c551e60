/* lit's -o file, and llboot's results.json, which adds a few members to it.
 *
 * Most of such a file is the output of tests that passed. So it is read as a stream, and the parser
 * decodes a string only while that is wanted. */
#include "results/read.h"

#include "os/stored.h"

#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_parse.h>

/* How deep each is nested: the file's own members, the items of a list there, a test's members. */
enum { IN_FILE = 1, IN_LIST, IN_TEST };

enum member {
    OTHER,
    TESTS,
    LIT_VERSION,
    KIND,
    FORMAT,
    LLVM_VERSION,
    FACTS,
    GAPS,
    NAME,
    CODE,
    ELAPSED,
    OUTPUT,
    REPEAT,
    MEMBERS
};

static const char *const member_names[MEMBERS] = {
    "",           "tests", "__version__", "llboot",  "format", "llvm_version", "facts",
    "incomplete", "name",  "code",        "elapsed", "output", "repeat"};

struct reader {
    yajl_callbacks callbacks;
    const char *name; /* of the input */
    struct results *results;
    int depth;
    enum member outer, inner;
    struct buffer values[MEMBERS]; /* of the current test */
    enum lit_code code;
    struct strings list;
    size_t first; /* the first test of this run */
    bool is_lit, is_ours, too_new;
};

static enum member member_named(const unsigned char *key, size_t length, enum member first,
                                enum member end)
{
    for (enum member member = first; member < end; member++)
        if (*key == (unsigned char)*member_names[member] &&
            strlen(member_names[member]) == length &&
            memcmp(key, member_names[member], length) == 0)
            return member;
    return OTHER;
}

static void take_own_member(struct reader *reader, const char *text)
{
    if (reader->outer == KIND)
        reader->is_lit |= reader->is_ours = text_equal(text, "results");
    else if (reader->outer == FORMAT)
        reader->too_new |= strtol(text, NULL, 10) > STORED_FORMAT;
    else if (reader->outer == LLVM_VERSION)
        reader->results->facts.llvm = text;
}

static int on_number(void *context, const char *bytes, size_t length)
{
    struct reader *reader = context;
    if (reader->outer == TESTS && reader->depth == IN_TEST && reader->inner != OTHER) {
        buffer_add_bytes(&reader->values[reader->inner], bytes, length);
        if (reader->inner == CODE)
            reader->code = lit_code_named(reader->values[CODE].data);
    } else if (reader->outer > TESTS && reader->depth == IN_LIST) {
        strings_add(&reader->list, text_slice(bytes, length));
    } else if (reader->outer > TESTS && reader->depth == IN_FILE) {
        take_own_member(reader, text_slice(bytes, length));
    }
    return true;
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    return on_number(context, (const char *)bytes, length);
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    struct reader *reader = context;
    enum member member = OTHER;
    if (reader->depth == IN_FILE) {
        member = reader->outer = member_named(key, length, TESTS, NAME);
        reader->is_lit |= member == LIT_VERSION;
        reader->list = (struct strings){0};
    } else if (reader->depth == IN_TEST && reader->outer == TESTS) {
        member = reader->inner = member_named(key, length, NAME, MEMBERS);
    }
    bool wanted = member != OTHER && (member != OUTPUT || reader->code != LIT_PASS);
    reader->callbacks.yajl_string = wanted ? on_string : NULL;
    return true;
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

static const char *copy_of(const struct buffer *value)
{
    return value->length ? text_copy(value->data) : NULL;
}

static bool end_test(struct reader *reader)
{
    struct buffer *values = reader->values;
    if (!values[NAME].length || !values[CODE].length)
        return false;
    reader->is_lit = true;
    if (reader->code == LIT_CODE_COUNT) {
        results_add_gap(reader->results, "%s has the result code %.40s, which llboot does not know",
                        reader->name, values[CODE].data);
    } else if (reader->code != LIT_EXCLUDED) {
        if (!reader->is_ours)
            drop_micro_results(reader, values[NAME].data);
        struct test *test = results_add(reader->results, copy_of(&values[NAME]), reader->code);
        test->seconds = strtof(buffer_text(&values[ELAPSED]), NULL);
        if (lit_failed(test->code) || test->code == LIT_FLAKYPASS) {
            test->output = copy_of(&values[OUTPUT]);
            test->repeat = copy_of(&values[REPEAT]);
        }
    }
    return true;
}

static void end_run(struct reader *reader)
{
    struct results *results = reader->results;
    results->end_unproven |= !reader->is_ours;
    if (reader->is_lit && results->tests.count == reader->first && !results->facts.words.count)
        results_add_gap(results, "%s holds a run with no tests", reader->name);
    reader->first = results->tests.count;
    reader->is_ours = false;
    reader->outer = OTHER;
}

static int on_object(void *context)
{
    struct reader *reader = context;
    if (++reader->depth != IN_TEST)
        return true;
    for (enum member member = NAME; member < MEMBERS; member++)
        buffer_clear(&reader->values[member]);
    reader->code = LIT_CODE_COUNT;
    return true;
}

static int on_object_end(void *context)
{
    struct reader *reader = context;
    if (reader->depth == IN_FILE)
        end_run(reader);
    return reader->depth-- != IN_TEST || reader->outer != TESTS || end_test(reader);
}

/* One at the top is neither lit's nor llboot's. */
static int on_list(void *context)
{
    return ((struct reader *)context)->depth++;
}

static int on_list_end(void *context)
{
    struct reader *reader = context;
    struct results *results = reader->results;
    if (reader->depth-- != IN_LIST)
        return true;
    reader->is_lit |= reader->outer == TESTS;
    if (reader->outer == LIT_VERSION && reader->list.count)
        results->facts.llvm = strings_join(reader->list, ".");
    else if (reader->outer == FACTS)
        results->facts.words = reader->list;
    LIST_EACH (gap, reader->list)
        if (reader->outer == GAPS)
            results_add_gap(results, "%s", *gap);
    return true;
}

bool read_json(struct results *results, struct input *input, struct diag *diag)
{
    struct reader reader = {{.yajl_number = on_number,
                             .yajl_start_map = on_object,
                             .yajl_map_key = on_key,
                             .yajl_end_map = on_object_end,
                             .yajl_start_array = on_list,
                             .yajl_end_array = on_list_end},
                            input->name,
                            results,
                            .first = results->tests.count};
    yajl_handle parser = yajl_alloc(&reader.callbacks, NULL, &reader);
    yajl_config(parser, yajl_allow_multiple_values, 1); /* `cat a.json b.json` is two runs */
    yajl_config(parser, yajl_dont_validate_strings, 1);
    bool whole = true;
    for (; whole && input_fill(input); input->next = input->end)
        whole = yajl_parse(parser, (const unsigned char *)input->next,
                           (size_t)(input->end - input->next)) == yajl_status_ok;
    whole = whole && yajl_complete_parse(parser) == yajl_status_ok && !reader.depth;
    yajl_free(parser);

    if (reader.is_lit && reader.too_new) {
        diag_error(diag, input->name, "a newer llboot wrote these results");
        return diag_remedy(diag, "use that llboot to read them");
    }
    if (reader.is_lit && !whole)
        results_add_gap(results, "%s is cut short or damaged: its JSON does not end properly",
                        input->name);
    return reader.is_lit;
}
