#include "report/html.h"

#include "base/data.h"
#include "base/template.h"
#include "base/units.h"
#include "host/gpu/table.h"
#include "model/checks.h"
#include "report/build.h"
#include "results/verdict.h"

#include <sys/param.h>

static void add_table(struct buffer *page, const char *heading, struct table table)
{
    if (heading && table.rows.count > 1)
        buffer_format(page, "<h2>%s</h2>\n", heading);
    if (table.rows.count > 1)
        table_render_html(&table, page);
}

static void open_chart(struct buffer *page, const char *class, const char *label)
{
    buffer_format(page,
                  "<span>%s</span><svg class=\"%s\" role=\"img\" aria-label=\"%s\" "
                  "viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">",
                  label, class, label);
}

static void add_timeline(struct buffer *page, json_object *status, double percent_per_second)
{
    JSON_EACH (step, json_get(status, "steps")) {
        struct buffer bars = {0};
        double seconds = 0;
        JSON_EACH (run, json_get(json_get(status, "timeline"), "runs")) {
            if (!text_equal(json_text(run, "step"), json_text(step, "id")))
                continue;
            seconds += json_number(run, "seconds");
            buffer_format(&bars, "<rect class=\"%s\" x=\"%.2f\" width=\"%.2f\" height=\"100\"/>",
                          html_text(json_text(run, "state")),
                          json_number(run, "start") * percent_per_second,
                          MAX(0.05, json_number(run, "seconds") * percent_per_second));
        }
        if (!bars.length)
            continue;
        open_chart(page, "step", html_text(json_text(step, "id")));
        buffer_format(page, "%s</svg><span class=\"r\">%s</span>\n", bars.data,
                      duration_text(seconds));
    }
}

static void add_memory(struct buffer *page, json_object *status, double percent_per_second)
{
    json_object *samples = json_get(json_get(status, "timeline"), "memory");
    long long peak = 1, budget = json_int(status, "memory");
    JSON_EACH (sample, samples)
        peak = MAX(peak, json_int(sample, "bytes"));
    if (!json_count(samples))
        return;
    open_chart(page, "memory", text_format("memory, of a budget of %s", size_text(budget)));
    buffer_add(page, "<polygon points=\"0,100");
    /* A sample is the most that was seen since the one before. */
    double left = 0, top = (double)peak * 1.1;
    JSON_EACH (sample, samples) {
        double right = json_number(sample, "at") * percent_per_second,
               height = 100 - 100 * (double)json_int(sample, "bytes") / top;
        buffer_format(page, " %.2f,%.1f %.2f,%.1f", left, height, right, height);
        left = right;
    }
    double limit = 100 - 100 * (double)budget / top;
    buffer_format(page,
                  " %.2f,100\"/><line x2=\"100\" y1=\"%.1f\" y2=\"%.1f\"/></svg>"
                  "<span class=\"r\">peak<br>%s</span>\n",
                  left, limit, limit, size_text(peak));
}

static void add_charts(struct buffer *page, json_object *status)
{
    double seconds = json_number(json_get(status, "timeline"), "seconds");
    buffer_format(page, "<h2>Timeline: %s, without the pauses</h2>\n<div class=\"chart\">\n",
                  duration_text(seconds));
    add_timeline(page, status, 100 / MAX(1, seconds));
    add_memory(page, status, 100 / MAX(1, seconds));
    buffer_add(page, "</div>\n");
}

static void add_lines(struct buffer *page, struct strings lines)
{
    LIST_EACH (line, lines)
        buffer_format(page, "<p>%s</p>\n", html_text(*line));
}

static void add_compare(struct buffer *page, json_object *compare)
{
    buffer_add(page, "<h2>Compare</h2>\n");
    add_lines(page, STRINGS(compare ? build_compare_text(compare) : "not run"));
    add_lines(page, json_strings(compare, "different"));
}

static void add_tests(struct buffer *page, json_object *status)
{
    json_object *tests = json_get(status, "tests");
    buffer_add(page, "<h2>Tests</h2>\n");
    add_lines(page, STRINGS(tests ? build_tests_text(tests) : "not run"));
    add_lines(page, json_strings(tests, "reasons"));
    add_table(page, NULL, verdict_suites_table(tests));
    JSON_EACH (failure, json_get(status, "failures")) {
        buffer_format(page, "<details><summary>%s</summary><pre>%s</pre>",
                      html_text(build_failure_text(failure)),
                      html_text(json_text(failure, "output")));
        if (json_text(failure, "repeat"))
            buffer_format(page, "<pre>%s</pre>", html_text(json_text(failure, "repeat")));
        buffer_add(page, "</details>\n");
    }
}

char *build_html(json_object *status)
{
    struct buffer page = {0};
    const char *state = html_text(json_text(status, "state")),
               *title = text_format("LLVM %s", html_text(json_text(status, "llvm_version")));
    buffer_format(&page, "<h1>%s: <span class=\"%s\">%s</span></h1>\n", title, state, state);
    add_lines(&page, STRINGS(strings_join(json_strings(status, "components"), ", ")));
    add_charts(&page, status);
    add_tests(&page, status);
    add_compare(&page, json_get(status, "compare"));
    add_table(&page, "Verify", checks_table(json_get(status, "verify")));
    struct offload_table offload = table_from_json(json_get(json_get(status, "verify"), "offload"));
    add_table(&page, "Offload", table_grid(&offload));
    add_lines(&page, table_remarks(&offload));
    add_table(&page, "The slowest files", build_slowest_table(status));
    add_table(&page, "Stages", build_stages_table(status));
    add_table(&page, "Steps", build_steps_table(status));
    add_lines(&page, STRINGS(text_format("Work directory: %s", json_text(status, "work")),
                             text_format("Prefix: %s", json_text(status, "prefix"))));
    struct pairs values = {0};
    pairs_put(&values, "title", title);
    pairs_put(&values, "body", page.data);
    return text_copy(template_fill(data_text("share/report.html"), values));
}
