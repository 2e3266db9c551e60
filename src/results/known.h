/* Lists of known failures. One entry to a line:
 *
 *   NAME OR PATTERN [| when: CONDITIONS] [| until: YYYY-MM-DD]  # reason */
#ifndef LLBOOT_RESULTS_KNOWN_H
#define LLBOOT_RESULTS_KNOWN_H

#include "os/input.h"
#include "results/results.h"

struct known_entry {
    const char *pattern; /* as it was written; * and ? are wild */
    const char *reason, *place;
    struct strings when;
    const char *until; /* the last day on which it applies; may be NULL */
    bool shipped;      /* with llboot */
};

struct known_list {
    struct known_entry *items;
    size_t count, capacity;
};

/* Both append, and report every mistake. */
bool known_read(struct known_list *list, struct input *input, struct diag *diag);
bool known_read_file(struct known_list *list, const char *path, struct diag *diag);

#define KNOWN_HEADER "# llboot known failures, format "
/* An entry for exactly this test, as a line. */
char *known_line(const char *name, const char *reason);

/* The words that hold on this machine: those that `when:` can ask for. */
struct strings known_facts_here(void);

#endif
