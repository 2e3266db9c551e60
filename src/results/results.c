#include "results/results.h"

#include <ctype.h>
#include <string.h>

#define SEPARATOR " :: "

const struct lit_code_names lit_codes[LIT_CODE_COUNT] = {
    [LIT_PASS] = {"PASS", "Passed"},
    [LIT_FLAKYPASS] = {"FLAKYPASS", "Passed With Retry"},
    [LIT_XFAIL] = {"XFAIL", "Expectedly Failed"},
    [LIT_UNSUPPORTED] = {"UNSUPPORTED", "Unsupported"},
    [LIT_SKIPPED] = {"SKIPPED", "Skipped"},
    [LIT_EXCLUDED] = {"EXCLUDED", "Excluded"},
    [LIT_FAIL] = {"FAIL", "Failed"},
    [LIT_XPASS] = {"XPASS", "Unexpectedly Passed"},
    [LIT_UNRESOLVED] = {"UNRESOLVED", "Unresolved"},
    [LIT_TIMEOUT] = {"TIMEOUT", "Timed Out"},
};

enum lit_code lit_code_named(const char *code)
{
    enum lit_code found = 0;
    while (found < LIT_CODE_COUNT && !text_equal(lit_codes[found].code, code))
        found++;
    return found;
}

bool lit_failed(enum lit_code code)
{
    return code >= LIT_FAIL;
}

bool lit_ran(enum lit_code code)
{
    return code <= LIT_XFAIL || lit_failed(code);
}

struct test *results_add(struct results *results, const char *name, enum lit_code code)
{
    struct test *test = LIST_ADD(results->tests);
    *test = (struct test){.name = name, .code = code};
    return test;
}

void results_add_gap(struct results *results, const char *format, ...)
{
    enum { MOST_GAPS = 100 };
    va_list args;
    va_start(args, format);
    if (results->gaps.count < MOST_GAPS)
        strings_add_once(&results->gaps, text_vformat(format, args));
    va_end(args);
}

size_t results_count(const struct results *results, enum lit_code code)
{
    size_t count = 0;
    LIST_EACH (test, results->tests)
        count += test->code == code;
    LIST_EACH (run, results->unnamed)
        count += run->counts[code];
    return count;
}

size_t test_suite_length(const char *name)
{
    size_t length = 0;
    for (const char *hit = name; (hit = strstr(hit, SEPARATOR)); hit++)
        length = (size_t)(hit - name);
    return length;
}

/* The length of `name` without its last component, if that is a number. */
static size_t without_number(const char *name, size_t length)
{
    size_t start = length;
    while (start && isdigit((unsigned char)name[start - 1]))
        start--;
    return start && start < length && name[start - 1] == '/' ? start - 1 : length;
}

static size_t without_shard(const char *name)
{
    size_t whole = strlen(name), once = without_number(name, whole),
           twice = without_number(name, once);
    return twice < once && once < whole ? twice : whole;
}

bool test_is_shard(const char *name)
{
    return name[without_shard(name)] != '\0';
}

static void add_suite(struct buffer *key, const char *suite, size_t length)
{
    buffer_add_bytes(key, suite, length);
    char *last = strstr(key->data, SEPARATOR);
    char *system = last ? strstr(last, "-linux-gnu") : NULL;
    if (system) {
        size_t rest = (size_t)(system - key->data) + strlen("-linux-gnu");
        key->length = (size_t)(last - key->data);
        buffer_add(key, SEPARATOR "host");
        buffer_add_bytes(key, suite + rest, length - rest);
    }
}

const char *test_key(const char *name, struct buffer *key)
{
    buffer_clear(key);
    size_t suite = test_suite_length(name);
    const char *path = name + suite, *end = name + without_shard(name);
    if (suite) {
        add_suite(key, name, suite);
        buffer_add(key, SEPARATOR);
        path += strlen(SEPARATOR);
    }
    for (const char *slash; path < end && (slash = memchr(path, '/', (size_t)(end - path)));
         path = slash + 1) {
        if (slash - path == 1 && (*path == '.' || *path == '_'))
            continue;
        size_t start = key->length;
        buffer_add_bytes(key, path, (size_t)(slash - path) + 1);
        for (char *dot = key->data + start; (dot = strchr(dot, '.'));)
            *dot = '_';
    }
    buffer_add_bytes(key, path, path < end ? (size_t)(end - path) : 0);
    return key->data;
}
