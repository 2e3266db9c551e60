#include "results/write.h"

#include "os/file.h"
#include "os/stored.h"

#include <string.h>

static void add_test(struct buffer *text, const struct test *test)
{
    json_object *entry = json_object_new_object();
    json_put_text(entry, "code", lit_codes[test->code].code);
    json_put_text(entry, "name", test->name);
    json_put_seconds(entry, "elapsed", test->seconds);
    if (test->output)
        json_put_text(entry, "output", test->output);
    if (test->repeat)
        json_put_text(entry, "repeat", test->repeat);
    char *line = json_compact(entry);
    buffer_add(text, line);
    mem_free(line);
    json_object_put(entry);
}

bool results_write(const char *path, const struct results *results, struct diag *diag)
{
    json_object *head = stored_new("results");
    json_put_text(head, "llvm_version", results->facts.llvm);
    json_put_strings(head, "facts", results->facts.words);
    json_put_strings(head, "incomplete", results->gaps);

    struct strings keys = json_keys(results->about);
    LIST_EACH (key, keys)
        json_put(head, *key, json_get(results->about, *key));

    /* The tests follow one to a line, with no tree of them all in memory. */
    struct buffer text = {0};
    const char *opening = json_compact(head);
    buffer_add_bytes(&text, opening, strlen(opening) - 1);
    buffer_add(&text, ",\n\"tests\": [");
    LIST_EACH (test, results->tests) {
        buffer_add(&text, test == results->tests.items ? "\n" : ",\n");
        add_test(&text, test);
    }
    buffer_add(&text, "\n]}\n");
    bool ok = file_write(path, text.data, diag);
    mem_free(text.data);
    return ok;
}
