/* The outcome of lit runs, in one form whichever way it was read. */
#ifndef LLBOOT_RESULTS_RESULTS_H
#define LLBOOT_RESULTS_RESULTS_H

#include "base/diag.h"
#include "base/facts.h"
#include "base/json.h"

enum lit_code {
    LIT_PASS,
    LIT_FLAKYPASS,
    LIT_XFAIL,
    LIT_UNSUPPORTED,
    LIT_SKIPPED,
    LIT_EXCLUDED,
    LIT_FAIL,
    LIT_XPASS,
    LIT_UNRESOLVED,
    LIT_TIMEOUT,
    LIT_CODE_COUNT
};

struct lit_code_names {
    const char *code, *label; /* "TIMEOUT", "Timed Out" */
};
extern const struct lit_code_names lit_codes[LIT_CODE_COUNT];

/* LIT_CODE_COUNT if there is none. */
enum lit_code lit_code_named(const char *code);
bool lit_failed(enum lit_code code);
/* It was executed, whatever came of it. */
bool lit_ran(enum lit_code code);

struct test {
    const char *name;
    const char *output; /* kept only for failed and flaky tests; may be NULL */
    const char *repeat; /* a shell command that runs it again; may be NULL */
    float seconds;
    enum lit_code code;
};

#define UNNAMED_TEST "(not named in the log) :: test"

/* A log names the tests that failed, and often only counts the others. */
struct unnamed_tests {
    size_t first, end; /* the named tests of the same lit run */
    size_t counts[LIT_CODE_COUNT];
    const char *title; /* "Clang", from Ninja's "Running the Clang regression tests"; may be NULL */
};

/* A run that left tests out on purpose, as --filter and --run-shard do. */
struct chosen_part {
    size_t first, end; /* its named tests */
    size_t selected, discovered;
};

/* All zeros is an empty one. */
struct results {
    LIST_OF(struct test) tests;
    LIST_OF(struct unnamed_tests) unnamed;
    LIST_OF(struct chosen_part) parts;
    struct strings gaps; /* reasons why these results are incomplete */
    struct facts facts;  /* of the run, as far as the input says */
    size_t announced;    /* the tests that the logs' headers promise */
    json_object *about;  /* further members for the file that they are written to; may be NULL */
    bool end_unproven;   /* some are from lit's JSON, which looks whole even if lit was stopped */
};

struct test *results_add(struct results *results, const char *name, enum lit_code code);
void results_add_gap(struct results *results, const char *format, ...) PRINTF_LIKE(2, 3);
/* Named or not. */
size_t results_count(const struct results *results, enum lit_code code);

/* The length of "libomptarget :: TRIPLE" in "libomptarget :: TRIPLE :: a/b.c". */
size_t test_suite_length(const char *name);
/* `key` becomes the name in a form that is the same for the same test, on any host and from any
 * format: without the host's triple, gtest's shard numbers, or the dots that JUnit loses. */
const char *test_key(const char *name, struct buffer *key);
/* Whether it is one of gtest's shards, BINARY/3/10. */
bool test_is_shard(const char *name);

#endif
