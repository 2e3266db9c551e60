/* A verdict, for people and for programs. */
#ifndef LLBOOT_RESULTS_VERDICT_H
#define LLBOOT_RESULTS_VERDICT_H

#include "base/json.h"
#include "base/table.h"
#include "results/judge.h"

/* `details` adds each failure's output, and lists every name of a large group. */
char *verdict_text(const struct verdict *verdict, bool details);
char *verdict_markdown(const struct verdict *verdict);

/* The verdict and its counts, with no single test in it. */
json_object *verdict_summary(const struct verdict *verdict);
/* [{name, code, output, repeat, excuse}]: those that count first, then the known and ignored. */
json_object *verdict_failures(const struct verdict *verdict);
json_object *verdict_json(const struct verdict *verdict);
/* The table of suites, from a summary. */
struct table verdict_suites_table(json_object *summary);
void verdict_add_suites(json_object *summary, bool markdown, struct buffer *out);

/* Excused failures are skipped tests in it, and a verdict that no test explains is an error. */
bool verdict_write_junit(const struct verdict *verdict, const struct results *results,
                         int descriptor);

/* The counted failures that share a cause, the largest group first. */
struct failure_group {
    const char *cause;
    size_t count;
    LIST_OF(const struct failure_case *) members;
};
struct failure_groups {
    struct failure_group *items;
    size_t count, capacity;
};
struct failure_groups verdict_groups(const struct verdict *verdict);

const char *excuse_name(const struct excuse *excuse);
const char *excuse_state_word(enum excuse_state state);

/* With allowed_failures and flaky, the names of the tests that a pass does not vouch for. */
json_object *verdict_summary_with_names(const struct verdict *verdict);
/* Those names, for people; "" if there are none. */
const char *verdict_names_text(json_object *summary);

#endif
