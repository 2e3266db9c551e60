#include "report/build.h"

#include "base/units.h"
#include "report/checks.h"
#include "report/table.h"
#include "report/verdict.h"

static const char *time_in(json_object *object, const char *key)
{
    return duration_text(json_number(object, key));
}

static const char *count_in(json_object *object, const char *key)
{
    return count_text((size_t)json_int(object, key));
}

static void add_steps(json_object *status, bool markdown, struct buffer *out)
{
    struct table table = {.align = "llrrrr"};
    const char *progress = NULL;
    TABLE_ROW(table, "step", "state", "runs", "time", "CPU time", "peak memory");
    JSON_EACH (step, json_get(status, "steps")) {
        const char *id = json_text(step, "id"), *state = json_text(step, "state");
        if (json_int(step, "peak_memory"))
            TABLE_ROW(table, id, state, count_in(step, "runs"), time_in(step, "seconds"),
                      time_in(step, "cpu_seconds"), size_text(json_int(step, "peak_memory")));
        else
            TABLE_ROW(table, id, state, "", "", "", "");
        if (json_text(step, "progress"))
            progress = text_format("\n%s: %s\n", id, json_text(step, "progress"));
    }
    table_render(&table, markdown, out);
    buffer_add(out, progress ? progress : "");
}

static void add_stages(json_object *status, bool markdown, struct buffer *out)
{
    struct table table = {.align = "lrrrrrrrr"};
    TABLE_ROW(table, "stage", "files", "compiles", "with PCH", "CPU time", "failed tries",
              "making PCH", "largest", "disk");
    JSON_EACH (stage, json_get(status, "stages"))
        if (json_int(stage, "files"))
            TABLE_ROW(table, json_text(stage, "number"), count_in(stage, "files"),
                      count_in(stage, "compiles"), count_in(stage, "with_pch"),
                      time_in(stage, "cpu_seconds"), time_in(stage, "wasted_seconds"),
                      time_in(stage, "header_seconds"),
                      size_text(json_int(stage, "largest_compile")),
                      size_text(json_int(stage, "disk")));
    buffer_add(out, "\n");
    table_render(&table, markdown, out);
    buffer_format(out, "\nDisk: %s in the work directory",
                  size_text(json_int(status, "work_disk")));
    if (json_int(status, "prefix_disk"))
        buffer_format(out, ", %s installed", size_text(json_int(status, "prefix_disk")));
    buffer_add(out, ".\n");
}

static void add_checks(json_object *status, bool markdown, struct buffer *out)
{
    json_object *compare = json_get(status, "compare"), *tests = json_get(status, "tests"),
                *verify = json_get(status, "verify");
    if (compare)
        buffer_format(out, "\nCompare: %s of %s objects, %zu different.\n",
                      count_in(compare, "compared"), count_in(compare, "objects"),
                      json_count(json_get(compare, "different")));
    if (tests) {
        buffer_format(out, "\nTests: %s, with %s failed, %s known and %s ignored of %s.\n\n",
                      json_text(tests, "verdict"), count_in(tests, "failed"),
                      count_in(tests, "known"), count_in(tests, "ignored"),
                      count_in(tests, "total"));
        verdict_add_suites(tests, markdown, out);
    }
    if (verify)
        buffer_format(out, "\n%s", checks_text(verify, markdown));
}

char *build_text(json_object *status, bool markdown)
{
    struct buffer out = {0};
    const char *holder = json_text(status, "holder"), *work = json_text(status, "work");
    buffer_format(&out, "%sLLVM %s (%s): %s%s%s\n%sWork directory: %s\n\n", markdown ? "## " : "",
                  json_text(status, "llvm_version"),
                  strings_join(json_strings(status, "components"), ", "),
                  json_text(status, "state"), holder ? ", " : "", holder ? holder : "",
                  markdown ? "\n" : "", markdown ? markdown_text(work) : work);
    add_steps(status, markdown, &out);
    if (json_get(status, "stages")) {
        add_stages(status, markdown, &out);
        add_checks(status, markdown, &out);
    }
    return out.data;
}
