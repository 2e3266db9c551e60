/* The commands on lit results from any build. */
#include "cli/commands.h"

#include "base/table.h"
#include "cli/judging.h"
#include "cli/load.h"
#include "os/file.h"
#include "os/path.h"
#include "plan/plan.h"
#include "recipe/values.h"
#include "results/diff.h"
#include "results/policy.h"
#include "results/read.h"
#include "results/verdict.h"
#include "steps/install/contents.h"

#include <string.h>
#include <unistd.h>

const char *judging_format(const struct arguments *arguments, struct diag *diag)
{
    return load_format(arguments, STRINGS("json", "junit", "markdown"), diag);
}

enum exit_code judging_print(const struct arguments *arguments, const struct verdict *verdict,
                             const struct results *results, struct diag *diag)
{
    const char *format = judging_format(arguments, diag);
    if (text_equal(format, "json")) {
        fputs(json_pretty(verdict_json(verdict)), stdout);
    } else if (text_equal(format, "markdown")) {
        fputs(verdict_markdown(verdict), stdout);
    } else if (!text_equal(format, "junit")) {
        fputs(verdict_text(verdict, json_flag(arguments->own, "details")), stdout);
    } else if (!verdict_write_junit(verdict, results, STDOUT_FILENO)) {
        diag_errno(diag, "write to", "standard output");
        return EXIT_FAILED;
    }
    return verdict->word == VERDICT_PASS ? EXIT_OK : EXIT_CHECK_FAILED;
}

/* Entries that the file has stay as they are, with their reasons. */
static enum exit_code accept_failures(const char *path, const struct results *results,
                                      struct policy *policy, struct diag *diag)
{
    struct buffer text = {0}, line = {0};
    bool to_file = !text_equal(path, "-");
    if (to_file && path_exists(path)) {
        struct input input;
        if (!known_read_file(&policy->known, path, diag) || !input_open(&input, path, diag))
            return EXIT_BAD_INPUT;
        for (bool ended; input_line(&input, &line, &ended);)
            buffer_format(&text, "%s\n", line.data);
        input_close(&input);
    }
    struct verdict verdict = judge(results, policy);
    if (verdict.word == VERDICT_INCOMPLETE) {
        diag_error(diag, NULL, "these results are incomplete, so nothing is accepted: %s",
                   verdict.reasons.items[0]);
        return EXIT_CHECK_FAILED;
    }
    buffer_add(&text, text.length ? "" : KNOWN_HEADER "1\n");
    size_t added = 0;
    LIST_EACH (failure, verdict.failures) {
        if (failure->excuse || text_equal(failure->test.name, UNNAMED_TEST))
            continue;
        buffer_add(&text, known_line(failure->test.name,
                                     text_format("%s on %s: %s", lit_codes[failure->test.code].code,
                                                 policy->today, failure->cause)));
        added++;
    }
    if (!to_file)
        fputs(text.data, stdout);
    else if (!file_update(path, text.data, diag))
        return EXIT_FAILED;
    else
        printf("added %zu to %s; replace each reason with the real cause\n", added, path);
    return EXIT_OK;
}

/* Only a commit needs it, and finding it probes the machine. */
static const char *work_for(const struct arguments *arguments, const char *typed)
{
    bool is_file = !typed || value_names_file(typed, NULL);
    return is_file ? NULL : load_work(arguments, &(struct diag){0});
}

static bool read_operand(const struct arguments *arguments, size_t index, struct results *results,
                         struct diag *diag)
{
    const char *typed = arguments->operands.items[index],
               *path = load_results_path(typed, work_for(arguments, typed), diag);
    return path && results_read_file(results, path, diag);
}

enum exit_code command_judge(const struct arguments *arguments, struct diag *diag)
{
    struct strings files = arguments->operands.count ? arguments->operands : STRINGS("-");
    if (!arguments->operands.count && isatty(STDIN_FILENO)) {
        diag_error(diag, NULL, "`llboot judge` needs lit's results, as files or on standard input");
        return EXIT_BAD_INPUT;
    }
    const char *number = json_text(arguments->own, "expect-tests");
    long tests = 0;
    if (number && (!text_to_count(text_trim(number), &tests) || !tests)) {
        diag_error(diag, "--expect-tests", "'%s' is not a number of tests", number);
        diag_remedy(diag, "give lit's \"Total Discovered Tests\" in digits alone, such as 21045");
        return EXIT_BAD_INPUT;
    }
    struct criteria criteria = {0};
    criteria_from_recipe(&criteria, &arguments->flags);
    struct policy policy;
    struct results results = {0};
    bool ok = judging_format(arguments, diag) &&
              load_baseline(&criteria, work_for(arguments, criteria.baseline), diag) &&
              policy_load(&policy, &criteria, NULL, diag);
    LIST_EACH (path, files)
        ok = ok && results_read_file(&results, *path, diag);
    if (!ok)
        return EXIT_BAD_INPUT;

    const char *expected = json_text(arguments->own, "expect"),
               *version = recipe_text(&arguments->flags, OPT_LLVM);
    struct strings suites = text_split(expected ? expected : "", ",");
    LIST_EACH (suite, suites)
        if (*text_trim(*suite))
            strings_add(&policy.expected_suites, text_trim(*suite));
    policy.expected_tests = (size_t)tests;
    policy.facts = results.facts;
    policy.facts.llvm = version ? version : results.facts.llvm;
    if (!policy.facts.words.count && policy.known.count)
        policy.facts.words = known_facts_here();
    if (json_text(arguments->own, "accept"))
        return accept_failures(json_text(arguments->own, "accept"), &results, &policy, diag);
    struct verdict verdict = judge(&results, &policy);
    return judging_print(arguments, &verdict, &results, diag);
}

static void print_names(const char *title, struct strings names, bool markdown)
{
    if (names.count)
        printf(markdown ? "### %s (%zu)\n\n" : "%s (%zu):\n", title, names.count);
    LIST_EACH (name, names)
        printf("%s %s\n%s", markdown ? "-" : " ", markdown ? markdown_text(*name) : *name,
               name[1] ? "" : "\n");
}

static enum exit_code diff_installs(struct strings paths, const char *format, struct diag *diag)
{
    struct index old, new;
    LIST_EACH (path, paths) {
        if (!contents_can_be_read(*path)) {
            diag_error(diag, NULL, "%s is no install of llboot's and no archive, but the other is",
                       *path);
            diag_remedy(diag, "name two of those, or two results");
            return EXIT_BAD_INPUT;
        }
    }
    if (!contents_read(&old, paths.items[0], diag) || !contents_read(&new, paths.items[1], diag))
        return EXIT_BAD_INPUT;
    struct strings all = index_changes(&old, &new), changed = {0}, added = {0}, removed = {0};
    LIST_EACH (name, all)
        strings_add(!index_find(&old, *name)   ? &added
                    : !index_find(&new, *name) ? &removed
                                               : &changed,
                    *name);
    if (text_equal(format, "json")) {
        json_object *result = json_new();
        json_put_strings(result, "changed", changed);
        json_put_strings(result, "added", added);
        json_put_strings(result, "removed", removed);
        fputs(json_pretty(result), stdout);
    } else {
        print_names("Changed", changed, *format);
        print_names("Added", added, *format);
        print_names("Removed", removed, *format);
        printf("%zu changed, %zu added, %zu removed\n", changed.count, added.count, removed.count);
    }
    return all.count ? EXIT_CHECK_FAILED : EXIT_OK;
}

enum exit_code command_diff(const struct arguments *arguments, struct diag *diag)
{
    struct results old = {0}, new = {0};
    const char *format = judging_format(arguments, diag);
    struct strings operands = arguments->operands;
    if (format &&
        (contents_can_be_read(operands.items[0]) || contents_can_be_read(operands.items[1])))
        return diff_installs(operands, format, diag);
    if (!format || !read_operand(arguments, 0, &old, diag) ||
        !read_operand(arguments, 1, &new, diag))
        return EXIT_BAD_INPUT;
    struct difference difference = results_diff(&old, &new);
    if (old.gaps.count)
        diag_warning(diag, NULL, "the old results are incomplete, so old failures may look new: %s",
                     old.gaps.items[0]);
    if (new.gaps.count)
        diag_error(diag, NULL, "the new results are incomplete, so failures may be missing: %s",
                   new.gaps.items[0]);
    if (difference.partial)
        diag_note(diag, NULL,
                  "a log does not name the tests that passed, so those that vanished cannot all be "
                  "told; lit's -o file names them");

    if (text_equal(format, "json")) {
        json_object *result = json_new();
        json_put_strings(result, "new_failures", difference.new_failures);
        json_put_strings(result, "fixed", difference.fixed);
        json_put_strings(result, "vanished", difference.vanished);
        json_put_strings(result, "unsupported", difference.unsupported);
        json_put_strings(result, "incomplete", new.gaps);
        fputs(json_pretty(result), stdout);
    } else {
        print_names("New failures", difference.new_failures, *format);
        print_names("Fixed", difference.fixed, *format);
        print_names("Vanished", difference.vanished, *format);
        print_names("Became unsupported", difference.unsupported, *format);
        printf("%zu new failures, %zu fixed, %zu vanished, %zu became unsupported\n",
               difference.new_failures.count, difference.fixed.count, difference.vanished.count,
               difference.unsupported.count);
    }
    return difference.new_failures.count || new.gaps.count ? EXIT_CHECK_FAILED : EXIT_OK;
}
