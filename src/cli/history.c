/* `llboot history`: a work directory's past runs, and one test through them. */
#include "cli/commands.h"

#include "base/table.h"
#include "cli/load.h"
#include "results/history.h"

#include <string.h>
#include <time.h>

static const char *commit_text(const struct run *run)
{
    return run->commit ? text_format("%.12s%s", run->commit, run->modified ? "+" : "") : "";
}

static struct strings row_of(const struct run *run)
{
    char *date = mem_alloc(sizeof "2027-01-31 12:00");
    strftime(date, sizeof "2027-01-31 12:00", "%F %R", localtime(&(time_t){run->time}));
    return STRINGS(text_format("%lld", run->number), date, run->command, commit_text(run),
                   run->host ? run->host : "");
}

static void list_runs(struct runs runs, json_object *result, struct buffer *text)
{
    struct table table = {.align = "rlllllrrr"};
    json_object *list = json_put_array(result, "runs");
    TABLE_ROW(table, "run", "when", "command", "commit", "host", "verdict", "ran", "failed", "new");
    LIST_EACH (run, runs) {
        struct strings row = row_of(run);
        strings_add_all(&row,
                        STRINGS(text_format("%s%s", run->verdict, run->partial ? ", partial" : ""),
                                count_text((size_t)run->ran), count_text(run->failed.count),
                                count_text(run->new_failures.count)));
        *LIST_ADD(table.rows) = row;
        fields_write(json_append_object(list), run_fields, run);
    }
    table_render(&table, false, text);
}

/* A whole name, or else the one that ends so. NULL if there are several. */
static const char *test_named(struct runs runs, const char *typed, struct diag *diag)
{
    struct strings found = {0};
    const char *inside = strstr(typed, "/test/"), *end = inside ? inside + strlen("/test/") : typed;
    LIST_EACH (run, runs) {
        struct strings names = {0};
        strings_add_all(&names, run->failed);
        strings_add_all(&names, run->flaky);
        if (strings_have(names, typed))
            return typed;
        LIST_EACH (name, names)
            if (text_ends(*name, text_format(" %s", end)) ||
                text_ends(*name, text_format("/%s", end)))
                strings_add_once(&found, *name);
    }
    if (found.count < 2)
        return found.count ? found.items[0] : typed;
    diag_error(diag, NULL, "'%s' fits several tests", typed);
    diag_remedy(diag, "name one of %s", strings_join(found, ", "));
    return NULL;
}

static void follow_test(struct runs runs, const char *name, json_object *result,
                        struct buffer *text)
{
    struct table table = {.align = "rlllll"};
    json_object *list = json_put_array(result, "runs");
    const struct run *since = NULL;
    long long flips = 0;
    TABLE_ROW(table, "run", "when", "command", "commit", "host", "result");
    LIST_EACH (run, runs) {
        bool failed = strings_have(run->failed, name), flaky = strings_have(run->flaky, name);
        if (!failed && !flaky &&
            !strings_have(run->suites, text_slice(name, test_suite_length(name))))
            continue;
        const char *state = failed ? "failed" : flaky ? "flaky" : "did not fail";
        flips += flaky || (json_count(list) && failed != (since != NULL));
        since = !failed ? NULL : since ? since : run;
        struct strings row = row_of(run);
        strings_add(&row, state);
        *LIST_ADD(table.rows) = row;
        json_object *entry = json_append_object(list);
        json_put_int(entry, "number", run->number);
        json_put_text(entry, "commit", run->commit);
        json_put_text(entry, "result", state);
    }
    json_put_text(result, "test", name);
    json_put_int(result, "flips", flips);
    json_put(result, "failing_since", since ? fields_write(json_new(), run_fields, since) : NULL);
    if (!json_count(list)) {
        buffer_format(text, "no kept run has a failure of %s\n", name);
        return;
    }
    table_render(&table, false, text);
    buffer_format(text, "\n%s %s, and has flipped %lld times in %zu runs.\n", name,
                  since ? text_format("has failed since run %lld%s%s", since->number,
                                      since->commit ? ", of " : "", commit_text(since))
                        : "does not fail now",
                  flips, json_count(list));
}

enum exit_code command_history(const struct arguments *arguments, struct diag *diag)
{
    const char *work = load_work(arguments, diag);
    struct runs runs = work ? history_read(work) : (struct runs){0};
    if (work && !runs.count) {
        diag_error(diag, NULL, "no tests have run in %s", work);
        diag_remedy(diag, "name the work directory with --work");
    }
    const char *name =
        arguments->operands.count ? test_named(runs, arguments->operands.items[0], diag) : NULL;
    if (diag->failed)
        return EXIT_BAD_INPUT;
    json_object *result = json_new();
    struct buffer text = {0};
    if (name)
        follow_test(runs, name, result, &text);
    else
        list_runs(runs, result, &text);
    fputs(json_flag(arguments->own, "json") ? json_pretty(result) : text.data, stdout);
    return EXIT_OK;
}
