/* From results and a policy to a verdict. It reads no file and starts nothing. */
#ifndef LLBOOT_RESULTS_JUDGE_H
#define LLBOOT_RESULTS_JUDGE_H

#include "results/known.h"

struct limit {
    const char *suite; /* in lower case; "total" for all that have none of their own */
    size_t allowed, failed;
    bool used;
};

struct policy {
    LIST_OF(struct limit) limits;
    struct known_list known;
    struct strings ignore; /* parts of names */
    bool ignore_timeouts;
    struct strings expected_suites;
    size_t expected_tests;          /* 0 if the number is not known */
    const struct results *baseline; /* may be NULL */
    struct facts facts;
    const char *today; /* YYYY-MM-DD */
};

enum excuse_state {
    EXCUSE_USED,
    EXCUSE_NOW_PASSES,
    EXCUSE_UNMATCHED,
    EXCUSE_EXPIRED,
    EXCUSE_OTHER_CONDITIONS,
};

/* A known failure, an ignore pattern, or the ignoring of timeouts. */
struct excuse {
    const struct known_entry *known; /* NULL for the other two */
    const char *pattern;
    enum excuse_state state;
    size_t hidden;
    bool baseline; /* it stands for the tests that fail there too */
};

struct failure_case {
    struct test test;
    size_t count;                /* 1, but for those that a log does not name */
    const struct excuse *excuse; /* NULL if it counts */
    const char *cause;           /* its first error line, without what is particular to the test */
    bool is_new;                 /* against the baseline */
};

struct suite {
    const char *name;
    size_t total, ran, failed, known, ignored, flaky;
    size_t others_ran; /* passes that a log does not name, which may be this suite's */
    size_t known_flaky;
    bool whole; /* some of it is from a run that left no test out */
    bool broken;
};

enum outcome_word { VERDICT_PASS, VERDICT_FAIL, VERDICT_INCOMPLETE };

struct verdict {
    enum outcome_word word;
    struct strings reasons; /* why it is not a pass */
    struct strings remarks;
    size_t total, ran, failed, known, ignored;
    LIST_OF(struct suite) suites;
    LIST_OF(struct limit) limits;
    LIST_OF(struct excuse) excuses;
    LIST_OF(struct failure_case) failures; /* excused ones too */
    LIST_OF(struct test) flaky;
    struct strings known_flaky; /* the names of those that a known failure covers */
};

struct verdict judge(const struct results *results, const struct policy *policy);

const char *verdict_word(enum outcome_word word);
/* Whether `suite` is `name`, in any letter case, whole or up to a " :: ". * and ? are wild. */
bool suite_matches(const char *suite, const char *name);

#endif
