#include "report/try.h"

#include "base/table.h"
#include "base/units.h"
#include "results/cause.h"
#include "results/verdict.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_NAMES = 50, MOST_OUTPUTS = 5, OUTPUT_BYTES = 4000 };

const char *attempt_verdict(const struct attempt *attempt)
{
    return attempt->new_failures.count   ? "fail"
           : attempt->results.gaps.count ? "incomplete"
                                         : "pass";
}

json_object *attempt_json(const struct attempt *attempt)
{
    json_object *result = json_new();
    json_put_text(result, "verdict", attempt_verdict(attempt));
    json_put_strings(result, "new_failures", attempt->new_failures);
    json_put_strings(result, "already_failing", attempt->already_failing);
    json_put_strings(result, "flaky", attempt->flaky);
    json_put_int(result, "ran", (long long)attempt->ran);
    json_put_int(result, "unaffected", (long long)attempt->unaffected);
    json_put_strings(result, "incomplete", attempt->results.gaps);
    return result;
}

static void add_list(struct buffer *out, const char *title, struct strings names, bool markdown)
{
    if (names.count)
        buffer_format(out, markdown ? "\n### %s\n\n" : "\n%s:\n", title);
    for (size_t i = 0; i < names.count && i < MOST_NAMES; i++)
        buffer_format(out, "%s %s\n", markdown ? "-" : " ",
                      markdown ? markdown_text(names.items[i]) : names.items[i]);
    if (names.count > MOST_NAMES)
        buffer_format(out, "%s and %zu more\n", markdown ? "-" : " ", names.count - MOST_NAMES);
}

const char *attempt_text(const struct attempt *attempt, bool markdown)
{
    struct buffer out = {0};
    size_t count = attempt->new_failures.count, shown = 0;
    struct map is_new = map_of(attempt->new_failures);
    buffer_format(&out,
                  "%serdict: %s, with %zu new failure%s\n%s%s tests ran, and the change cannot "
                  "reach %s others.\n",
                  markdown ? "## V" : "v", attempt_verdict(attempt), count, plural(count),
                  markdown ? "\n" : "", count_text(attempt->ran), count_text(attempt->unaffected));
    add_list(&out, "Incomplete", attempt->results.gaps, markdown);
    add_list(&out, "New failures", attempt->new_failures, markdown);
    add_list(&out, "Already failing without the change", attempt->already_failing, markdown);
    add_list(&out, "Flaky", attempt->flaky, markdown);
    LIST_EACH (test, attempt->results.tests) {
        if (!map_get(is_new, test->name) || shown++ >= MOST_OUTPUTS)
            continue;
        const char *text =
            text_format("%s\n%.*s", test->name, OUTPUT_BYTES,
                        text_strip_escapes(text_trim(test->output ? test->output : "")));
        buffer_format(&out, "\n%s\n", markdown ? markdown_block(text) : text);
    }
    return out.data;
}

/* GitHub reads a line of the form ::error title=...::text. */
static const char *escaped(const char *text)
{
    static const char *const codes[][2] = {
        {"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}, {":", "%3A"}, {",", "%2C"}};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        text = text_replace(text, codes[i][0], codes[i][1]);
    return text;
}

const char *attempt_annotations(const struct attempt *attempt)
{
    struct buffer out = {0};
    struct map is_new = map_of(attempt->new_failures);
    LIST_EACH (test, attempt->results.tests)
        if (map_get(is_new, test->name))
            buffer_format(&out, "::error title=%s::%s\n", escaped(test->name),
                          text_replace(failure_cause(test), "%", "%25"));
    return buffer_text(&out);
}

bool attempt_write_junit(const struct attempt *attempt, const char *path, struct diag *diag)
{
    struct results results = {.gaps = attempt->results.gaps}, before = {0};
    struct map flaky = map_of(attempt->flaky);
    LIST_EACH (test, attempt->results.tests) {
        *LIST_ADD(results.tests) = *test;
        if (map_get(flaky, test->name))
            results.tests.items[results.tests.count - 1].code = LIT_FLAKYPASS;
    }
    LIST_EACH (name, attempt->already_failing)
        results_add(&before, *name, LIT_FAIL);
    if (!attempt->ran)
        results_add(&results, "llboot :: no test is affected", LIT_PASS);
    *LIST_ADD(results.parts) = (struct chosen_part){.end = results.tests.count, .discovered = 1};
    struct verdict verdict = judge(&results, &(struct policy){.baseline = &before});
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool ok = (file >= 0 && verdict_write_junit(&verdict, &results, file)) ||
              diag_errno(diag, "write", path);
    close(file);
    return ok;
}
