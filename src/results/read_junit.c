/* lit's --xunit-xml-output. It merges the four kinds of failure into one. */
#include "results/read.h"

#include <libxml/xmlreader.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct reader {
    xmlTextReader *xml;
    struct input *input;
    struct results *results;
    const char *suite;
    long promised, seen; /* tests of this suite */
    size_t first, left_out;
    bool in_test, in_failure, is_junit, is_foreign;
    struct buffer name, output;
};

static int supply(void *context, char *bytes, int room)
{
    struct input *input = context;
    if (!input_fill(input))
        return 0;
    int length = (int)MIN(room, input->end - input->next);
    memcpy(bytes, input->next, (size_t)length);
    input->next += length;
    return length;
}

/* Valid until the next call; "" if it is absent. */
static const char *attribute(struct reader *reader, const char *name)
{
    if (xmlTextReaderMoveToAttribute(reader->xml, (const xmlChar *)name) != 1)
        return "";
    const char *value = (const char *)xmlTextReaderConstValue(reader->xml);
    xmlTextReaderMoveToElement(reader->xml);
    return value ? value : "";
}

static void end_suite(struct reader *reader)
{
    if (reader->suite && reader->promised >= 0 && reader->promised != reader->seen)
        results_add_gap(reader->results, "%s promises %ld tests in the suite %s, and has %ld",
                        reader->input->name, reader->promised, reader->suite, reader->seen);
    if (reader->left_out)
        *LIST_ADD(reader->results->parts) =
            (struct chosen_part){reader->first, reader->results->tests.count,
                                 (size_t)reader->seen - reader->left_out, (size_t)reader->seen};
    reader->left_out = 0;
    reader->suite = NULL;
}

static void begin_suite(struct reader *reader)
{
    end_suite(reader);
    reader->suite = text_copy(attribute(reader, "name"));
    if (!text_to_count(attribute(reader, "tests"), &reader->promised))
        reader->promised = -1;
    reader->seen = 0;
    reader->first = reader->results->tests.count;
    reader->is_foreign |= *attribute(reader, "timestamp") || *attribute(reader, "hostname");
}

/* The class is SUITE.FOLDER, or SUITE.SUITE for a test at the top. */
static void begin_test(struct reader *reader)
{
    const char *class = attribute(reader, "classname"), *folder = text_after(class, reader->suite);
    reader->is_foreign |= !folder || *folder != '.';
    folder = folder && *folder == '.' ? folder + 1 : class;
    buffer_clear(&reader->name);
    buffer_add(&reader->name, reader->suite);
    buffer_add(&reader->name, " :: ");
    if (*folder && !text_equal(folder, reader->suite)) {
        buffer_add(&reader->name, folder);
        buffer_add(&reader->name, "/");
    }
    buffer_add(&reader->name, attribute(reader, "name"));
    results_add(reader->results, text_copy(reader->name.data), LIT_PASS)->seconds =
        strtof(attribute(reader, "time"), NULL);
    reader->seen++;
    reader->in_test = true;
}

static struct test *current_test(struct reader *reader)
{
    return &reader->results->tests.items[reader->results->tests.count - 1];
}

static void read_skipped(struct reader *reader)
{
    struct test *test = current_test(reader);
    const char *message = attribute(reader, "message"), *file = strrchr(test->name, '/');
    if (text_starts(message, "Test not selected")) {
        reader->results->tests.count--;
        reader->left_out++;
        reader->in_test = false;
    } else if (text_equal(message, "User interrupt")) {
        test->code = LIT_SKIPPED;
        /* gtest's own skips get the same message, but they name a test and not a file. */
        if (!file || strchr(file, '.') || test_is_shard(test->name))
            results_add_gap(reader->results, "%s: lit stopped early, and skipped tests of %s",
                            reader->input->name, reader->suite);
    } else {
        test->code = LIT_UNSUPPORTED;
    }
}

static void begin_element(struct reader *reader, const char *element)
{
    reader->is_junit |= text_starts(element, "testsuite");
    reader->in_failure = false;
    if (text_equal(element, "testsuite")) {
        begin_suite(reader);
    } else if (text_equal(element, "testcase")) {
        reader->suite = reader->suite ? reader->suite : "";
        begin_test(reader);
    } else if (reader->in_test &&
               (text_equal(element, "failure") || text_equal(element, "error"))) {
        enum lit_code code = lit_code_named(attribute(reader, "type")); /* llboot writes it */
        current_test(reader)->code = code < LIT_CODE_COUNT && lit_failed(code) ? code : LIT_FAIL;
        reader->in_failure = true;
        reader->output = (struct buffer){0};
    } else if (reader->in_test && text_equal(element, "skipped") &&
               !lit_failed(current_test(reader)->code)) {
        read_skipped(reader);
    }
}

bool read_junit(struct results *results, struct input *input)
{
    int options = XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOERROR | XML_PARSE_NOWARNING |
                  XML_PARSE_IGNORE_ENC;
    input->next += strspn(input->next, WHITESPACE);
    /* The parser gives up on a broken block without reporting what was in it. */
    struct reader reader = {
        .input = input, .results = results, .is_junit = strstr(input->next, "<testsuite") != NULL};
    size_t before = results->tests.count;
    reader.xml = xmlReaderForIO(supply, NULL, input, NULL, NULL, options);
    int status;
    while ((status = xmlTextReaderRead(reader.xml)) == 1) {
        int type = xmlTextReaderNodeType(reader.xml);
        if (type == XML_READER_TYPE_DOCUMENT_TYPE)
            break; /* lit writes none, and its entities could be of any size */
        if (type == XML_READER_TYPE_ELEMENT) {
            begin_element(&reader, (const char *)xmlTextReaderConstName(reader.xml));
        } else if (reader.in_failure &&
                   (type == XML_READER_TYPE_CDATA || type == XML_READER_TYPE_TEXT)) {
            buffer_add(&reader.output, (const char *)xmlTextReaderConstValue(reader.xml));
            current_test(&reader)->output = reader.output.data;
        }
    }
    xmlFreeTextReader(reader.xml);
    if (reader.is_foreign && status == 0)
        return false;
    if (reader.is_junit && status != 0)
        results_add_gap(results, "%s is cut short or damaged: its XML does not end properly",
                        input->name);
    else if (reader.is_junit && results->tests.count == before)
        results_add_gap(results, "%s holds a run with no tests", input->name);
    else
        end_suite(&reader);
    return reader.is_junit;
}
