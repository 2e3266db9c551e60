#include "report/build.h"

#include "base/table.h"
#include "base/units.h"
#include "host/gpu/table.h"
#include "model/checks.h"
#include "results/verdict.h"

#include <time.h>

static const char *time_in(json_object *object, const char *key)
{
    return duration_text(json_number(object, key));
}

static const char *count_in(json_object *object, const char *key)
{
    return count_text((size_t)json_int(object, key));
}

struct table build_steps_table(json_object *status)
{
    struct table table = {.align = "llrrrr"};
    TABLE_ROW(table, "step", "state", "runs", "time", "CPU time", "peak memory");
    JSON_EACH (step, json_get(status, "steps")) {
        const char *id = json_text(step, "id"), *state = json_text(step, "state");
        if (json_flag(step, "from_store") && text_equal(state, "done"))
            state = "from the store";
        if (json_int(step, "peak_memory"))
            TABLE_ROW(table, id, state, count_in(step, "runs"), time_in(step, "seconds"),
                      time_in(step, "cpu_seconds"), size_text(json_int(step, "peak_memory")));
        else
            TABLE_ROW(table, id, state, "", "", "", "");
    }
    return table;
}

static void add_stage_row(struct table *table, const char *name, json_object *stage)
{
    if (json_int(stage, "files"))
        TABLE_ROW(*table, name, count_in(stage, "files"), count_in(stage, "compiles"),
                  count_in(stage, "with_pch"), time_in(stage, "cpu_seconds"),
                  time_in(stage, "wasted_seconds"), time_in(stage, "header_seconds"),
                  size_text(json_int(stage, "largest_compile")),
                  size_text(json_int(stage, "disk")));
}

struct table build_stages_table(json_object *status)
{
    struct table table = {.align = "lrrrrrrrr"};
    TABLE_ROW(table, "stage", "files", "compiles", "with PCH", "CPU time", "failed tries",
              "making PCH", "largest", "disk");
    JSON_EACH (stage, json_get(status, "stages")) {
        add_stage_row(&table, json_text(stage, "number"), stage);
        if (stage_index == 0)
            add_stage_row(&table, "instrumented", json_get(status, "instrumented_stage"));
    }
    return table;
}

struct table build_slowest_table(json_object *status)
{
    struct table table = {.align = "lrrr"};
    TABLE_ROW(table, "file", "stage", "CPU time", "memory");
    JSON_EACH (compile, json_get(status, "slowest")) {
        const char *name = json_text(compile, "file");
        long long others = json_int(compile, "files") - 1;
        TABLE_ROW(table, others ? text_format("%s and %lld more", name, others) : name,
                  json_text(compile, "stage"), time_in(compile, "cpu_seconds"),
                  size_text(json_int(compile, "peak_memory")));
    }
    return table;
}

static struct table jobs_table(json_object *status)
{
    struct table table = {.align = "llll"};
    TABLE_ROW(table, "Slurm job", "id", "state", "nodes or reason");
    JSON_EACH (job, json_get(status, "slurm_jobs"))
        TABLE_ROW(table, json_text(job, "name"), json_text(job, "id"), json_text(job, "state"),
                  json_text(job, "where"));
    return table;
}

const char *build_compare_text(json_object *compare)
{
    return text_format("%s of %s objects, %zu different", count_in(compare, "compared"),
                       count_in(compare, "objects"), json_count(json_get(compare, "different")));
}

const char *build_tests_text(json_object *tests)
{
    return text_format("%s, with %s failed, %s known and %s ignored of %s",
                       json_text(tests, "verdict"), count_in(tests, "failed"),
                       count_in(tests, "known"), count_in(tests, "ignored"),
                       count_in(tests, "total"));
}

const char *build_failure_text(json_object *failure)
{
    const char *excuse = json_text(failure, "excuse");
    return text_format("%s: %s%s", json_text(failure, "code"), json_text(failure, "name"),
                       excuse ? text_format(" (%s)", excuse) : "");
}

static void add_table(struct table table, bool markdown, struct buffer *out)
{
    if (table.rows.count > 1) {
        buffer_add(out, "\n");
        table_render(&table, markdown, out);
    }
}

static void add_disk(json_object *status, struct buffer *out)
{
    buffer_format(out, "\nDisk: %s in the work directory",
                  size_text(json_int(status, "work_disk")));
    if (json_int(status, "prefix_disk"))
        buffer_format(out, ", %s installed", size_text(json_int(status, "prefix_disk")));
    buffer_add(out, ".\n");
}

static void add_help(json_object *status, struct buffer *out)
{
    JSON_EACH (stage, json_get(status, "stages"))
        if (json_int(stage, "cached") || json_int(stage, "on_workers"))
            buffer_format(out,
                          "\nStage %s: of %s compiles, %s came from ccache, and workers did %s in "
                          "%s of CPU time.\n",
                          json_text(stage, "number"), count_in(stage, "compiles"),
                          count_in(stage, "cached"), count_in(stage, "on_workers"),
                          time_in(stage, "remote_seconds"));
}

static void add_failures(json_object *status, bool markdown, struct buffer *out)
{
    enum { MOST_NAMES = 50 }; /* a pull request's comment has a size limit */
    json_object *failures = json_get(status, "failures");
    JSON_EACH (failure, failures) {
        const char *text = build_failure_text(failure);
        if (failure_index < MOST_NAMES)
            buffer_format(out, "%s- %s\n", failure_index ? "" : "\n",
                          markdown ? markdown_text(text) : text);
    }
    if (json_count(failures) > MOST_NAMES)
        buffer_format(out, "- and %zu more\n", json_count(failures) - MOST_NAMES);
}

static void add_findings(json_object *status, bool markdown, struct buffer *out)
{
    json_object *compare = json_get(status, "compare"), *tests = json_get(status, "tests");
    add_table(build_stages_table(status), markdown, out);
    add_help(status, out);
    add_table(build_slowest_table(status), markdown, out);
    add_disk(status, out);
    if (compare)
        buffer_format(out, "\nCompare: %s.\n", build_compare_text(compare));
    if (tests)
        buffer_format(out, "\nTests: %s.\n", build_tests_text(tests));
    add_table(verdict_suites_table(tests), markdown, out);
    add_failures(status, markdown, out);
    add_table(checks_table(json_get(status, "verify")), markdown, out);
    struct offload_table offload = table_from_json(json_get(json_get(status, "verify"), "offload"));
    buffer_add(out, table_text(&offload, markdown));
}

const char *store_text(json_object *status)
{
    struct table table = {.align = "llrl"};
    TABLE_ROW(table, "key", "stage", "size", "last used");
    JSON_EACH (entry, json_get(status, "entries")) {
        char *date = mem_alloc(sizeof "2027-01-31 12:00");
        strftime(date, sizeof "2027-01-31 12:00", "%F %R",
                 localtime(&(time_t){json_int(entry, "used")}));
        TABLE_ROW(table, text_format("%.12s", json_text(entry, "key")), json_text(entry, "title"),
                  size_text(json_int(entry, "bytes")), date);
    }
    struct buffer out = {0};
    if (table.rows.count > 1)
        buffer_format(&out, "\nStore: %s\n", json_text(status, "folder"));
    add_table(table, false, &out);
    return buffer_text(&out);
}

char *build_text(json_object *status, bool markdown)
{
    struct buffer out = {0};
    const char *holder = json_text(status, "holder"), *work = json_text(status, "work");
    const char *verdict = json_text(json_get(status, "tests"), "verdict"),
               *state = json_text(status, "state");
    if (markdown)
        buffer_format(&out, "## Verdict: %s\n\n",
                      text_equal(state, "failed")      ? "fail"
                      : !text_equal(state, "finished") ? "none yet"
                      : verdict                        ? verdict
                                                       : "built, and not tested");
    buffer_format(&out, "LLVM %s (%s): %s%s%s\n%sWork directory: %s\n",
                  json_text(status, "llvm_version"),
                  strings_join(json_strings(status, "components"), ", "),
                  json_text(status, "state"), holder ? ", " : "", holder ? holder : "",
                  markdown ? "\n" : "", markdown ? markdown_text(work) : work);
    if (json_text(status, "cpu"))
        buffer_format(&out, "%sCPU: %s\n", markdown ? "\n" : "", json_text(status, "cpu"));
    add_table(build_steps_table(status), markdown, &out);
    JSON_EACH (step, json_get(status, "steps"))
        if (json_text(step, "progress"))
            buffer_format(&out, "\n%s: %s\n", json_text(step, "id"), json_text(step, "progress"));
    add_table(jobs_table(status), markdown, &out);
    if (json_get(status, "stages"))
        add_findings(status, markdown, &out);
    else if (*verdict_names_text(json_get(status, "tests")))
        buffer_format(&out, "\n%s", verdict_names_text(json_get(status, "tests")));
    buffer_add(&out, store_text(json_get(status, "store")));
    return out.data;
}
