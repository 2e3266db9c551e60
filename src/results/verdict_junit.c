#include "results/verdict.h"

#include "base/map.h"

#include <libxml/chvalid.h>
#include <libxml/xmlwriter.h>
#include <string.h>

/* XML has no way to write most control characters, or bytes that are not UTF-8. */
static const xmlChar *printable(const char *text, struct buffer *out)
{
    buffer_clear(out);
    for (const char *end = text + strlen(text); text < end;) {
        int length = end - text < 4 ? (int)(end - text) : 4;
        int character = xmlGetUTF8Char((const xmlChar *)text, &length);
        bool valid = character > 0 && xmlIsCharQ(character) && (length == 1 || character >= 0x80);
        buffer_add_bytes(out, valid ? text : "?", valid ? (size_t)length : 1);
        text += valid ? length : 1;
    }
    return (const xmlChar *)out->data;
}

struct writer {
    xmlTextWriter *xml;
    struct buffer scratch, text;
};

static void begin(struct writer *writer, const char *element)
{
    xmlTextWriterStartElement(writer->xml, (const xmlChar *)element);
}

static void attribute(struct writer *writer, const char *name, const char *value)
{
    xmlTextWriterWriteAttribute(writer->xml, (const xmlChar *)name,
                                printable(value, &writer->scratch));
}

static void count_attribute(struct writer *writer, const char *name, size_t count)
{
    xmlTextWriterWriteFormatAttribute(writer->xml, (const xmlChar *)name, "%zu", count);
}

static void add_problem(struct writer *writer, const char *element, const char *type,
                        const char *message, const char *output)
{
    begin(writer, element);
    if (type)
        attribute(writer, "type", type);
    attribute(writer, "message", message);
    if (output)
        xmlTextWriterWriteString(
            writer->xml, printable(text_strip_escapes(text_copy(output)), &writer->scratch));
    xmlTextWriterEndElement(writer->xml);
}

static void add_case(struct writer *writer, const char *suite, const struct test *test,
                     const struct failure_case *failure)
{
    const char *path = test->name + (*suite ? strlen(suite) + strlen(" :: ") : 0),
               *slash = strrchr(path, '/');
    buffer_clear(&writer->text);
    buffer_format(&writer->text, "%s.%.*s", suite, slash ? (int)(slash - path) : (int)strlen(suite),
                  slash ? path : suite);
    begin(writer, "testcase");
    attribute(writer, "classname", writer->text.data);
    attribute(writer, "name", slash ? slash + 1 : path);
    xmlTextWriterWriteFormatAttribute(writer->xml, (const xmlChar *)"time", "%.2f", test->seconds);
    if (failure && failure->excuse)
        add_problem(writer, "skipped", NULL,
                    failure->excuse->known
                        ? text_format("known failure: %s", failure->excuse->known->reason)
                        : "ignored failure",
                    NULL);
    else if (failure)
        add_problem(writer, "failure", lit_codes[test->code].code, failure->cause, test->output);
    else if (!lit_ran(test->code))
        add_problem(writer, "skipped", NULL, lit_codes[test->code].label, NULL);
    xmlTextWriterEndElement(writer->xml);
}

struct members {
    LIST_OF(const struct test *) tests;
};

static struct map tests_by_suite(const struct results *results)
{
    struct map suites = {0};
    struct buffer name = {0};
    LIST_EACH (test, results->tests) {
        buffer_clear(&name);
        buffer_add_bytes(&name, test->name, test_suite_length(test->name));
        struct members *members = map_get(suites, name.data);
        if (!members)
            map_put(&suites, text_copy(name.data), members = NEW(struct members));
        *LIST_ADD(members->tests) = test;
    }
    return suites;
}

static void add_verdict_suite(struct writer *writer, const struct verdict *verdict)
{
    begin(writer, "testsuite");
    attribute(writer, "name", "llboot");
    count_attribute(writer, "tests", 1);
    count_attribute(writer, "errors", 1);
    begin(writer, "testcase");
    attribute(writer, "classname", "llboot.llboot");
    attribute(writer, "name", "verdict");
    add_problem(writer, "error", verdict_word(verdict->word), strings_join(verdict->reasons, "; "),
                NULL);
    xmlTextWriterEndElement(writer->xml);
    xmlTextWriterEndElement(writer->xml);
}

bool verdict_write_junit(const struct verdict *verdict, const struct results *results,
                         int descriptor)
{
    struct map failures = {0}, suites = tests_by_suite(results);
    bool explained = false;
    LIST_EACH (failure, verdict->failures) {
        map_put(&failures, failure->test.name, failure);
        explained |= !failure->excuse && !text_equal(failure->test.name, UNNAMED_TEST);
    }
    struct writer writer = {.xml = xmlNewTextWriter(xmlOutputBufferCreateFd(descriptor, NULL))};
    xmlTextWriterSetIndent(writer.xml, 1);
    xmlTextWriterStartDocument(writer.xml, NULL, "UTF-8", NULL);
    begin(&writer, "testsuites");
    LIST_EACH (suite, verdict->suites) {
        const struct members *members = map_get(suites, suite->name);
        if (!members)
            continue;
        begin(&writer, "testsuite");
        attribute(&writer, "name", suite->name);
        count_attribute(&writer, "tests", members->tests.count);
        count_attribute(&writer, "failures", suite->failed);
        count_attribute(&writer, "skipped",
                        suite->total - suite->ran + suite->known + suite->ignored);
        LIST_EACH (test, members->tests)
            add_case(&writer, suite->name, *test,
                     lit_failed((*test)->code) ? map_get(failures, (*test)->name) : NULL);
        xmlTextWriterEndElement(writer.xml);
    }
    if (verdict->word == VERDICT_INCOMPLETE || (verdict->word == VERDICT_FAIL && !explained))
        add_verdict_suite(&writer, verdict);
    bool ok = xmlTextWriterEndDocument(writer.xml) >= 0;
    xmlFreeTextWriter(writer.xml);
    return ok;
}
