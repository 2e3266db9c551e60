#include "results/judge.h"

#include "base/map.h"
#include "base/units.h"
#include "results/cause.h"
#include "results/diff.h"
#include "results/excuses.h"

#include <fnmatch.h>
#include <string.h>

/* A suite is broken if this many tests fail on their first run, and they are most of it. */
enum { BROKEN_MINIMUM = 3, SUSPICIOUS_FAILURES = 20 };

struct tally {
    struct verdict *verdict;
    struct map suite_numbers;
    struct buffer name;
};

const char *verdict_word(enum outcome_word word)
{
    static const char *const words[] = {"pass", "fail", "incomplete"};
    return words[word];
}

bool suite_matches(const char *suite, const char *name)
{
    const char *pattern = text_replace(name, "[", "[[]");
    return fnmatch(pattern, suite, FNM_CASEFOLD | FNM_NOESCAPE) == 0 ||
           fnmatch(text_format("%s :: *", pattern), suite, FNM_CASEFOLD | FNM_NOESCAPE) == 0;
}

/* Valid until the next call. */
static struct suite *suite_of(struct tally *tally, const char *test)
{
    buffer_clear(&tally->name);
    buffer_add_bytes(&tally->name, test, test_suite_length(test));
    size_t *number = map_get(tally->suite_numbers, tally->name.data);
    if (!number) {
        number = NEW(size_t);
        *number = tally->verdict->suites.count;
        const char *name = text_copy(tally->name.data);
        LIST_ADD(tally->verdict->suites)->name = name;
        map_put(&tally->suite_numbers, name, number);
    }
    return &tally->verdict->suites.items[*number];
}

static void count_tests(struct tally *tally, struct test test, size_t count)
{
    struct verdict *verdict = tally->verdict;
    struct suite *suite = suite_of(tally, test.name);
    size_t ran = lit_ran(test.code) ? count : 0;
    suite->total += count;
    suite->ran += ran;
    suite->flaky += test.code == LIT_FLAKYPASS ? count : 0;
    verdict->total += count;
    verdict->ran += ran;
    if (lit_failed(test.code))
        *LIST_ADD(verdict->failures) =
            (struct failure_case){.test = test, .count = count, .cause = failure_cause(&test)};
    else if (test.code == LIT_FLAKYPASS)
        *LIST_ADD(verdict->flaky) = test;
}

static void count_unnamed(struct tally *tally, const struct results *results,
                          const struct unnamed_tests *run)
{
    size_t ran = 0;
    for (enum lit_code code = 0; code < LIT_CODE_COUNT; code++) {
        if (run->counts[code])
            count_tests(tally, (struct test){.name = UNNAMED_TEST, .code = code},
                        run->counts[code]);
        ran += lit_ran(code) && !lit_failed(code) ? run->counts[code] : 0;
    }
    struct map seen = {0};
    for (size_t i = run->first; ran && i < run->end; i++) {
        struct suite *suite = suite_of(tally, results->tests.items[i].name);
        suite->others_ran += map_get(seen, suite->name) ? 0 : ran;
        map_put(&seen, suite->name, suite->name);
    }
}

/* More letters win, and "clang" wins over "clang*". */
static size_t specificity(const char *name)
{
    size_t letters = 0;
    for (const char *c = name; *c; c++)
        letters += !strchr("*?", *c);
    return 2 * letters + (letters == strlen(name));
}

/* The most specific limit that names the suite, or else the total, which is the first. */
static struct limit *limit_of(struct verdict *verdict, const char *suite)
{
    struct limit *best = verdict->limits.items;
    LIST_EACH (limit, verdict->limits)
        if (limit != verdict->limits.items && suite_matches(suite, limit->suite) &&
            (best == verdict->limits.items || specificity(limit->suite) > specificity(best->suite)))
            best = limit;
    return best;
}

static void apply_limits(struct tally *tally, const struct policy *policy)
{
    struct verdict *verdict = tally->verdict;
    *LIST_ADD(verdict->limits) = (struct limit){.suite = "total", .used = true};
    LIST_EACH (limit, policy->limits) {
        if (text_equal(limit->suite, "total"))
            verdict->limits.items[0].allowed = limit->allowed;
        else
            *LIST_ADD(verdict->limits) = *limit;
    }
    LIST_EACH (failure, verdict->failures) {
        struct suite *suite = suite_of(tally, failure->test.name);
        if (!failure->excuse)
            suite->failed += failure->count;
        else
            *(failure->excuse->known ? &suite->known : &suite->ignored) += failure->count;
    }
    LIST_EACH (suite, verdict->suites) {
        struct limit *limit = limit_of(verdict, suite->name);
        limit->used = true;
        limit->failed += suite->failed;
        verdict->failed += suite->failed;
        verdict->known += suite->known;
        verdict->ignored += suite->ignored;
    }
    LIST_EACH (limit, verdict->limits) {
        const char *where = limit != verdict->limits.items ? text_format(" in %s", limit->suite)
                            : verdict->limits.count > 1    ? " in suites with no limit of their own"
                                                           : "";
        if (limit->failed > limit->allowed)
            strings_add(&verdict->reasons,
                        text_format("%zu test%s failed%s, and the limit is %zu", limit->failed,
                                    plural(limit->failed), where, limit->allowed));
        if (!limit->used)
            strings_add(
                &verdict->remarks,
                text_format("the limit for '%s' matches no suite in these results", limit->suite));
    }
}

/* Parts that add up to all the tests, as shards do, are a whole run. */
static void find_whole_suites(struct tally *tally, const struct results *results)
{
    bool *chosen = mem_alloc(results->tests.count + 1);
    LIST_EACH (part, results->parts) {
        size_t selected = 0;
        LIST_EACH (other, results->parts)
            selected += other->discovered == part->discovered ? other->selected : 0;
        memset(chosen + part->first, selected < part->discovered, part->end - part->first);
    }
    for (size_t i = 0; i < results->tests.count; i++)
        if (!chosen[i])
            suite_of(tally, results->tests.items[i].name)->whole = true;
    LIST_EACH (run, results->unnamed)
        if (!results->parts.count && run->counts[LIT_FAIL] + run->counts[LIT_FLAKYPASS])
            suite_of(tally, UNNAMED_TEST)->whole = true;
}

static void find_broken_suites(struct tally *tally, const struct results *results)
{
    struct verdict *verdict = tally->verdict;
    find_whole_suites(tally, results);
    LIST_EACH (name, verdict->known_flaky)
        suite_of(tally, *name)->known_flaky++;
    LIST_EACH (suite, verdict->suites) {
        size_t failed = suite->failed + suite->ignored + suite->flaky - suite->known_flaky,
               ran = suite->ran + suite->others_ran - suite->known - suite->known_flaky;
        suite->broken = suite->whole && failed >= BROKEN_MINIMUM && 2 * failed > ran;
        if (suite->broken)
            strings_add(&verdict->reasons,
                        text_format("%zu of %zu tests failed in %s%s: that is a broken set-up, "
                                    "whatever the limit",
                                    failed, ran, suite->name,
                                    suite->flaky ? " on their first run" : ""));
        else if (suite->whole && suite->others_ran && failed >= SUSPICIOUS_FAILURES)
            strings_add(&verdict->remarks,
                        text_format("a log does not say how many tests of %s passed, so it may be "
                                    "broken as a whole; lit's -o file would say",
                                    suite->name));
    }
}

static void compare_with_baseline(struct verdict *verdict, const struct results *results,
                                  const struct results *baseline)
{
    struct difference difference = results_diff(baseline, results);
    struct map is_new = {0};
    LIST_EACH (name, difference.new_failures)
        map_put(&is_new, *name, *name);
    size_t count = 0;
    LIST_EACH (failure, verdict->failures) {
        failure->is_new = !failure->excuse && map_get(is_new, failure->test.name);
        count += failure->is_new;
    }
    if (count)
        strings_add(&verdict->reasons,
                    text_format("%zu new failure%s against the baseline", count, plural(count)));
    strings_add(&verdict->remarks,
                text_format("against the baseline: %zu fixed, %zu vanished, %zu became unsupported",
                            difference.fixed.count, difference.vanished.count,
                            difference.unsupported.count));
}

/* NULL if a test of that suite is known to have run. */
static const char *missing_suite(const struct verdict *verdict, const struct results *results,
                                 const char *expected)
{
    LIST_EACH (suite, verdict->suites)
        if (suite->ran && suite_matches(suite->name, expected))
            return NULL;
    bool unknown = false;
    LIST_EACH (run, results->unnamed) {
        if (!run->counts[LIT_PASS] && !run->counts[LIT_XFAIL])
            continue;
        if (run->title && suite_matches(run->title, expected))
            return NULL;
        unknown |= !run->title || text_equal(run->title, "all");
    }
    if (!unknown)
        return text_format("no test of the suite %s ran", expected);
    return text_format("cannot tell whether the suite %s ran: the log does not name the tests that "
                       "passed, and no line of Ninja's says \"Running the %s tests\"; judge lit's "
                       "-o file",
                       expected, expected);
}

static struct strings find_gaps(const struct verdict *verdict, const struct results *results,
                                const struct policy *policy)
{
    struct strings gaps = {0};
    strings_add_all(&gaps, results->gaps);
    LIST_EACH (expected, policy->expected_suites) {
        const char *gap = missing_suite(verdict, results, *expected);
        if (gap)
            strings_add(&gaps, gap);
    }
    if (verdict->total < policy->expected_tests)
        strings_add(&gaps, text_format("the results have %zu of the %zu tests that were expected",
                                       verdict->total, policy->expected_tests));
    if (!verdict->ran && !gaps.count)
        strings_add(&gaps, "no test ran");
    return gaps;
}

struct verdict judge(const struct results *results, const struct policy *policy)
{
    struct verdict verdict = {0};
    struct tally tally = {.verdict = &verdict};
    LIST_EACH (test, results->tests)
        count_tests(&tally, *test, 1);
    LIST_EACH (run, results->unnamed)
        count_unnamed(&tally, results, run);
    excuses_apply(&verdict, results, policy);

    struct strings gaps = find_gaps(&verdict, results, policy);
    strings_add_all(&verdict.reasons, gaps);
    apply_limits(&tally, policy);
    find_broken_suites(&tally, results);
    if (results->end_unproven && !policy->expected_tests)
        strings_add(&verdict.remarks, "lit's JSON looks whole even if the run was stopped; "
                                      "--expect-tests N, or lit's log, would show that");
    if (policy->baseline)
        compare_with_baseline(&verdict, results, policy->baseline);
    verdict.word = gaps.count              ? VERDICT_INCOMPLETE
                   : verdict.reasons.count ? VERDICT_FAIL
                                           : VERDICT_PASS;
    return verdict;
}
