#include "results/verdict.h"

#include "base/table.h"
#include "base/units.h"

enum {
    NAMES_IN_A_GROUP = 20,
    GROUPS_WITH_A_SAMPLE = 10,
    SAMPLE_LINES = 12,
    SAMPLE_WIDTH = 200,
    OUTPUT_BYTES = 4000
};

struct page {
    struct buffer out;
    bool markdown, details;
};

static const char *escaped(const struct page *page, const char *text)
{
    return page->markdown ? markdown_text(text) : text;
}

static void add_heading(struct page *page, const char *text)
{
    buffer_format(&page->out, page->markdown ? "\n### %s\n\n" : "\n%s:\n", escaped(page, text));
}

static void add_item(struct page *page, const char *text)
{
    buffer_format(&page->out, "%s %s\n", page->markdown ? "-" : " ", escaped(page, text));
}

struct table verdict_suites_table(json_object *summary)
{
    static const char *const columns[] = {"total", "ran", "failed", "known", "ignored", "flaky"};
    struct table table = {.align = "lrrrrrr"};
    TABLE_ROW(table, "suite", "tests", "ran", "failed", "known", "ignored", "flaky");
    JSON_EACH (suite, json_get(summary, "suites")) {
        struct strings row = STRINGS(json_text(suite, "name"));
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            strings_add(&row, count_text((size_t)json_int(suite, columns[i])));
        *LIST_ADD(table.rows) = row;
    }
    return table;
}

void verdict_add_suites(json_object *summary, bool markdown, struct buffer *out)
{
    struct table table = verdict_suites_table(summary);
    if (table.rows.count > 1)
        table_render(&table, markdown, out);
}

static void add_details(struct page *page, const struct test *test)
{
    const char *output = text_strip_escapes(text_trim(test->output ? test->output : ""));
    const char *repeat = test->repeat ? text_format("\nrepeat it with: %s", test->repeat) : "";
    if (page->markdown)
        buffer_format(&page->out, "\n%s",
                      markdown_block(text_format("%.*s\n%s", OUTPUT_BYTES, output, repeat)));
    else if (*output || *repeat)
        buffer_format(&page->out, "      %s\n",
                      text_replace(text_format("%s%s", output, repeat), "\n", "\n      "));
}

/* The end of the output, which is where a test stopped. */
static void add_sample(struct page *page, const struct test *test)
{
    struct strings lines =
        text_split(text_strip_escapes(text_copy(test->output ? test->output : "")), "\r\n");
    for (size_t i = lines.count > SAMPLE_LINES ? lines.count - SAMPLE_LINES : 0; i < lines.count;
         i++)
        buffer_format(&page->out, "      %.*s\n", SAMPLE_WIDTH, lines.items[i]);
    buffer_format(&page->out, "      repeat it with: %s\n", test->repeat);
}

static void add_failures(struct page *page, const struct verdict *verdict)
{
    struct failure_groups groups = verdict_groups(verdict);
    LIST_EACH (group, groups) {
        add_heading(page, text_format("%s failure%s with \"%s\"", count_text(group->count),
                                      plural(group->count), group->cause));
        size_t shown = 0;
        LIST_EACH (member, group->members) {
            const struct test *test = &(*member)->test;
            if (!page->details && shown >= NAMES_IN_A_GROUP && !(*member)->is_new)
                continue;
            shown++;
            add_item(page, text_format("%s: %s%s", lit_codes[test->code].code, test->name,
                                       (*member)->is_new ? " (new)" : ""));
            if (page->details)
                add_details(page, test);
            else if (!page->markdown && test->repeat && shown == 1 &&
                     group - groups.items < GROUPS_WITH_A_SAMPLE)
                add_sample(page, test);
        }
        if (shown < group->members.count)
            add_item(page, text_format("and %zu more, which --details lists",
                                       group->members.count - shown));
        if (page->markdown && group->members.items[0]->test.output)
            add_details(page, &group->members.items[0]->test);
    }
    if (verdict->flaky.count)
        add_heading(page, "Flaky: failed, then passed");
    LIST_EACH (test, verdict->flaky) {
        add_item(page, test->name);
        if (page->details)
            add_details(page, test);
    }
}

static void add_excuses(struct page *page, const struct verdict *verdict)
{
    struct table table = {.align = "rlll"};
    TABLE_ROW(table, "hid", "state", "entry", "reason");
    LIST_EACH (excuse, verdict->excuses) {
        /* llboot's own entries for suites that did not run are nothing that the user can act on. */
        bool idle = excuse->state == EXCUSE_UNMATCHED || excuse->state == EXCUSE_OTHER_CONDITIONS;
        if (!idle || !excuse->known || !excuse->known->shipped)
            TABLE_ROW(table, count_text(excuse->hidden), excuse_state_word(excuse->state),
                      excuse_name(excuse), excuse->known ? excuse->known->reason : "ignored");
    }
    if (table.rows.count == 1)
        return;
    add_heading(page, "Known failures and ignore patterns");
    table_render(&table, page->markdown, &page->out);

    size_t shown = 0;
    LIST_EACH (failure, verdict->failures) {
        if (!failure->excuse || text_equal(failure->excuse->pattern, failure->test.name))
            continue;
        if (!shown)
            add_heading(page, "Hidden by a pattern");
        if (page->details || shown < NAMES_IN_A_GROUP)
            add_item(page,
                     text_format("%s: %s", lit_codes[failure->test.code].code, failure->test.name));
        shown++;
    }
    if (!page->details && shown > NAMES_IN_A_GROUP)
        add_item(page,
                 text_format("and %zu more, which --details lists", shown - NAMES_IN_A_GROUP));
}

static void add_conclusion(struct page *page, const struct verdict *verdict)
{
    struct strings limits = {0};
    LIST_EACH (limit, verdict->limits)
        strings_add(&limits, limit == verdict->limits.items
                                 ? count_text(limit->allowed)
                                 : text_format("%s %zu", limit->suite, limit->allowed));
    const char *counts = text_format("%s test%s, %s failed (allowed: %s), %s known, %s ignored",
                                     count_text(verdict->total), plural(verdict->total),
                                     count_text(verdict->failed), strings_join(limits, ", "),
                                     count_text(verdict->known), count_text(verdict->ignored));
    buffer_format(&page->out, page->markdown ? "## Verdict: %s\n\n%s\n\n" : "verdict: %s: %s\n",
                  verdict_word(verdict->word), escaped(page, counts));
    LIST_EACH (reason, verdict->reasons)
        add_item(page, *reason);
    LIST_EACH (remark, verdict->remarks)
        add_item(page, text_format("note: %s", *remark));
}

char *verdict_text(const struct verdict *verdict, bool details)
{
    struct page page = {.details = details};
    verdict_add_suites(verdict_summary(verdict), false, &page.out);
    add_failures(&page, verdict);
    add_excuses(&page, verdict);
    buffer_add(&page.out, page.out.length ? "\n" : "");
    add_conclusion(&page, verdict);
    return page.out.data;
}

char *verdict_markdown(const struct verdict *verdict)
{
    struct page page = {.markdown = true};
    add_conclusion(&page, verdict);
    buffer_add(&page.out, text_ends(page.out.data, "\n\n") ? "" : "\n");
    verdict_add_suites(verdict_summary(verdict), true, &page.out);
    add_failures(&page, verdict);
    add_excuses(&page, verdict);
    return page.out.data;
}

static void add_names(struct buffer *out, struct strings names, const char *what)
{
    enum { MOST_NAMES = 50 };
    if (names.count)
        buffer_format(out, "%zu test%s %s:\n", names.count, plural(names.count), what);
    for (size_t i = 0; i < names.count && i < MOST_NAMES; i++)
        buffer_format(out, "  %s\n", names.items[i]);
    if (names.count > MOST_NAMES)
        buffer_format(out, "  and %zu more, which `llboot status --json` lists\n",
                      names.count - MOST_NAMES);
}

const char *verdict_names_text(json_object *summary)
{
    struct buffer out = {0};
    bool passed = text_equal(json_text(summary, "verdict"), "pass");
    add_names(&out, json_strings(summary, "allowed_failures"),
              passed ? "failed, which the limits allow" : "failed");
    add_names(&out, json_strings(summary, "flaky"), "failed, and then passed alone");
    return buffer_text(&out);
}
