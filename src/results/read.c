#include "results/read.h"

#include <string.h>

static const char *describe(const char *start, size_t length)
{
    static const struct {
        const char *opening, *kind;
    } kinds[] = {
        {"\177ELF", "a program or object file"},
        {"PK\3\4", "a zip archive"},
        {"<!DOCTYPE html", "a web page"},
        {"<!doctype html", "a web page"},
        {"<html", "a web page"},
        {"<", "XML with no <testsuite> in it"},
        {"{", "JSON with no list of tests in it"},
    };
    if (*start == '<' && strstr(start, "<testsuite"))
        return "the JUnit XML of another program";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_starts(start, kinds[i].opening))
            return kinds[i].kind;
    if (strlen(start) < length)
        return length > 262 && memcmp(start + 257, "ustar", 5) == 0 ? "a tar archive"
                                                                    : "binary data";
    const char *kind = strstr(start, "FAILED: ") || strstr(start, "ninja: ")
                           ? "a build log in which lit never started"
                           : "text";
    return text_format("%s, beginning '%.60s'", kind,
                       text_strip_escapes(text_slice(start, strcspn(start, "\r\n"))));
}

bool results_read(struct results *results, struct input *input, struct diag *diag)
{
    const char *start = input->next + strspn(input->next, WHITESPACE);
    const char *appearance = describe(start, (size_t)(input->end - start));
    size_t messages = diag->messages.count;
    bool empty = start == input->end && !input->damage, recognised;
    if (*start == '{')
        recognised = read_json(results, input, diag);
    else if (text_starts(start, "<?xml") || text_starts(start, "<testsuite"))
        recognised = read_junit(results, input);
    else
        recognised = read_log(results, input);

    if (input->damage)
        results_add_gap(results, "%s is cut short or damaged: %s", input->name, input->damage);
    else if (empty && !recognised)
        results_add_gap(results, "%s is empty", input->name);
    if (recognised || empty || input->damage)
        return true;
    if (diag->messages.count > messages)
        return false;
    diag_error(diag, input->name, "this is not the output of lit; it looks like %s", appearance);
    return diag_remedy(diag, "give lit's log, or the file from its -o or --xunit-xml-output");
}

bool results_read_file(struct results *results, const char *path, struct diag *diag)
{
    struct input input;
    if (!input_open(&input, path, diag))
        return false;
    bool ok = results_read(results, &input, diag);
    input_close(&input);
    return ok;
}
