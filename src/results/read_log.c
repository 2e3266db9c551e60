/* lit's plain output, with any number of runs in it.
 *
 * A run is a header, results as they come, lists of names, and a summary. The summary has the
 * last word, but only if it agrees with itself and with the rest. What a failing test prints is
 * never read as lit's own, even if the test ran lit. */
#include "results/read.h"

#include "base/map.h"
#include "results/log_build.h"
#include "results/log_line.h"

#include <string.h>

enum { LONGEST_OUTPUT = 1 << 16 };

struct run {
    bool open, has_header, in_summary, has_total;
    size_t line_number; /* where it starts */
    size_t first;       /* its first test in the results */
    size_t selected, discovered, finished, total;
    size_t counts[LIT_CODE_COUNT];
    bool shows_passes, has_own_code;
    const char *title;
    bool awaits_list; /* lit lists its failures before its summary, so any other is a quotation */
    LIST_OF(struct test) listed;
    bool has_list[LIT_CODE_COUNT];
    struct map outputs;
};

struct reader {
    struct input *input;
    struct results *results;
    struct run run;
    size_t line_number;
    bool is_lit;
    struct log_build build;
    const char *title;   /* for the next run */
    struct map failures; /* their lines, which some programs repeat after the summary */

    const char *prefix;   /* what another program puts before each line; may be NULL */
    bool prefix_is_known; /* or known to be none, from one of lit's lines since the last header */

    size_t list_left; /* names still to come */
    enum lit_code list_code;

    size_t depth;     /* of failure output */
    bool after_stars; /* which end it, unless a nested run's list follows */
    struct buffer *output;
};

static void add_gap(struct reader *reader, const char *reason)
{
    results_add_gap(reader->results, "%s:%zu: %s", reader->input->name,
                    reader->run.open ? reader->run.line_number : reader->line_number, reason);
}

static size_t counted(const struct run *run)
{
    size_t sum = 0;
    for (enum lit_code code = 0; code < LIT_CODE_COUNT; code++)
        sum += run->counts[code];
    return sum;
}

static void check_summary(struct reader *reader)
{
    const struct run *run = &reader->run;
    size_t sum = counted(run);
    if (run->has_own_code)
        return;
    /* Before 17 there is no total, and the header counts each of gtest's shards as one. */
    if (!run->has_total && !run->has_header)
        add_gap(reader, "this run has neither the header \"-- Testing: N tests\" nor a total, so "
                        "its counts cannot be checked; give the whole log");
    else if (run->has_total ? sum != run->total : sum < run->discovered)
        add_gap(reader, text_format("the summary of this run counts %zu tests of %zu, so it is cut "
                                    "short, or lit ran with --quiet",
                                    sum, run->has_total ? run->total : run->discovered));
    /* gtest's own skips have the same label, but a run with gtest has more results than tests. */
    bool cut = run->has_header &&
               (sum == run->discovered || (run->shows_passes && run->finished < run->selected));
    if (run->counts[LIT_SKIPPED] && cut)
        add_gap(reader, text_format("lit skipped %zu tests", run->counts[LIT_SKIPPED]));
}

/* A list names gtest's tests where the results name its shards, so a list wins. */
static void prefer_lists(struct reader *reader)
{
    struct results *results = reader->results;
    const struct run *run = &reader->run;
    size_t kept = run->first;
    for (size_t i = run->first; i < results->tests.count; i++) {
        const struct test *test = &results->tests.items[i];
        bool superseded =
            run->has_list[test->code] || (test_is_shard(test->name) && run->has_list[LIT_FAIL]);
        if (!superseded && (lit_failed(test->code) || !test_is_shard(test->name)))
            results->tests.items[kept++] = *test;
    }
    results->tests.count = kept;
    LIST_EACH (test, run->listed)
        if (test->code != LIT_EXCLUDED)
            results_add(results, test->name, test->code);
}

static size_t failures_since(const struct results *results, size_t first)
{
    size_t count = 0;
    for (size_t i = first; i < results->tests.count; i++)
        count += lit_failed(results->tests.items[i].code);
    return count;
}

static void close_run(struct reader *reader)
{
    struct results *results = reader->results;
    const struct run *run = &reader->run;
    if (!run->open)
        return;
    size_t failures_seen = failures_since(results, run->first);
    if (run->in_summary) {
        check_summary(reader);
        prefer_lists(reader);
    } else {
        add_gap(reader, "this run has no summary: it was killed, or the log is cut short");
    }

    struct unnamed_tests unnamed = {
        .first = run->first, .end = results->tests.count, .title = run->title};
    size_t named[LIT_CODE_COUNT] = {0}, failures_counted = 0;
    for (size_t i = run->first; i < results->tests.count; i++) {
        struct test *test = &results->tests.items[i];
        struct buffer *output = lit_failed(test->code) ? map_get(run->outputs, test->name) : NULL;
        test->output = output ? buffer_text(output) : NULL;
        named[test->code]++;
    }
    bool agrees = true;
    for (enum lit_code code = 0; code < LIT_CODE_COUNT; code++) {
        agrees &= named[code] <= run->counts[code];
        failures_counted += lit_failed(code) ? run->counts[code] : 0;
        if (code != LIT_EXCLUDED && run->counts[code] > named[code])
            unnamed.counts[code] = run->counts[code] - named[code];
    }
    if (run->in_summary && counted(run) >= run->total &&
        (!agrees || failures_seen > failures_counted))
        add_gap(reader, "this run names more tests than its summary counts");
    *LIST_ADD(results->unnamed) = unnamed;
    if (run->selected < run->discovered)
        *LIST_ADD(results->parts) =
            (struct chosen_part){unnamed.first, unnamed.end, run->selected, run->discovered};
    reader->build.failed_runs += failures_counted || failures_seen || run->has_own_code;
    reader->run = (struct run){0};
    reader->list_left = 0;
}

static struct run *open_run(struct reader *reader)
{
    if (reader->run.in_summary)
        close_run(reader);
    if (!reader->run.open)
        reader->run = (struct run){.open = true,
                                   .line_number = reader->line_number,
                                   .first = reader->results->tests.count};
    reader->is_lit = true;
    return &reader->run;
}

/* True if the line belongs to a failing test's output. */
static bool read_output(struct reader *reader, const struct log_line *line)
{
    if (reader->after_stars && line->kind != LOG_LIST)
        reader->depth--;
    if (reader->after_stars && reader->depth && reader->output->length < LONGEST_OUTPUT)
        buffer_add(reader->output, "********************\n");
    reader->after_stars = reader->depth && line->kind == LOG_STARS;
    if (!reader->depth)
        return false;
    reader->depth += line->kind == LOG_OUTPUT;
    if (!reader->after_stars && reader->output->length < LONGEST_OUTPUT) {
        buffer_add(reader->output, line->text);
        buffer_add(reader->output, "\n");
    }
    return true;
}

static void read_result(struct reader *reader, const struct log_line *line)
{
    const char *text = lit_failed(line->code) ? text_trim(line->text) : NULL;
    if (text && (!reader->run.open || reader->run.in_summary) && map_get(reader->failures, text))
        return;
    struct run *run = open_run(reader);
    if (line->code == LIT_CODE_COUNT) {
        run->has_own_code = true;
        add_gap(reader, text_format("this run has the result code %.*s, which llboot does not know",
                                    (int)line->name_length, line->name));
        return;
    }
    if (text)
        map_put(&reader->failures, text, text);
    run->finished = line->count;
    run->awaits_list |= lit_failed(line->code) && line->code != LIT_XPASS; /* Debian's lists none */
    run->shows_passes |= line->code == LIT_PASS;
    results_add(reader->results, text_slice(line->name, line->name_length), line->code);
}

static void read_count(struct reader *reader, const struct log_line *line, bool ended)
{
    struct run *run = &reader->run;
    if (!run->in_summary || !(ended || line->has_percentage))
        return;
    run->counts[line->code] += line->count;
    if (run->has_total && counted(run) >= run->total)
        close_run(reader);
}

static void read_line(struct reader *reader, const struct log_line *line, bool ended)
{
    struct run *run = &reader->run;
    if (reader->list_left && strstr(line->text, " :: ")) {
        reader->list_left--;
        *LIST_ADD(run->listed) =
            (struct test){.name = text_trim(line->text), .code = reader->list_code};
        return;
    }
    if (run->awaits_list && (line->kind == LOG_TIME || line->kind == LOG_TOTAL))
        return;
    /* A terminal's progress bar draws the header again after each result that it shows. */
    if (line->kind == LOG_HEADER && run->has_header && !run->in_summary && !run->listed.count &&
        run->selected == line->count && line->text[0] == ' ')
        return;
    if (line->kind == LOG_HEADER)
        close_run(reader);
    log_build_read(&reader->build, line, reader->line_number);
    switch (line->kind) {
    case LOG_HEADER:
        open_run(reader)->has_header = true;
        run->title = reader->title;
        reader->title = NULL;
        run->selected = line->count;
        run->discovered = line->total;
        reader->results->announced += line->count;
        break;
    case LOG_RESULT:
        read_result(reader, line);
        break;
    case LOG_OUTPUT:
        reader->depth = 1;
        reader->output = NEW(struct buffer);
        map_put(&open_run(reader)->outputs, text_slice(line->name, line->name_length),
                reader->output);
        break;
    case LOG_LIST:
        open_run(reader)->has_list[line->code] = true;
        run->awaits_list = false;
        reader->list_left = line->count;
        reader->list_code = line->code;
        break;
    case LOG_TIME:
        open_run(reader)->in_summary = true;
        reader->list_left = 0;
        break;
    case LOG_TOTAL:
        if (!run->in_summary || run->has_total)
            open_run(reader)->in_summary = true;
        run->has_total = true;
        run->total = line->total;
        break;
    case LOG_COUNT:
        read_count(reader, line, ended);
        break;
    case LOG_STOPPED:
        reader->is_lit = true;
        add_gap(reader, line->name);
        break;
    case LOG_REPORT:
        reader->is_lit = true;
        add_gap(reader, "lit's JSON or XML starts here, after other text, and is not read; give "
                        "it as a file of its own");
        break;
    case LOG_TITLE:
        reader->title = line->name_length ? text_slice(line->name, line->name_length) : NULL;
        break;
    default:
        if (!ended && line->kind == LOG_OTHER &&
            text_starts("-- Testing: ",
                        text_slice(line->text, strcspn(line->text, "0123456789"))) &&
            *line->text == '-') {
            reader->is_lit = true;
            add_gap(reader, "the log ends where a run begins");
        }
    }
}

static struct log_line parse_line(struct reader *reader, char *text)
{
    struct log_line whole = log_line_parse(text),
                    line = reader->prefix ? log_line_without(whole, reader->prefix) : whole;
    if (reader->depth)
        return line;
    const char *prefix =
        line.kind == LOG_OTHER && !reader->prefix_is_known ? log_line_prefix(&whole) : NULL;
    if (prefix)
        line = log_line_without(whole, reader->prefix = prefix);
    if (line.kind >= LOG_HEADER && line.kind <= LOG_TIME)
        reader->prefix_is_known = line.kind != LOG_HEADER;
    return line;
}

bool read_log(struct results *results, struct input *input)
{
    struct reader reader = {.input = input, .results = results};
    struct buffer text = {0};
    for (bool ended; input_line(input, &text, &ended);) {
        reader.line_number++;
        struct log_line line = parse_line(&reader, text.data);
        if (!read_output(&reader, &line))
            read_line(&reader, &line, ended);
    }
    close_run(&reader);
    if (reader.is_lit && log_build_is_unexplained(&reader.build))
        results_add_gap(results,
                        "%s:%zu: the build failed, and not through these tests, so others may "
                        "never have run: %.200s",
                        input->name, reader.build.line_number, reader.build.failure);
    return reader.is_lit;
}
