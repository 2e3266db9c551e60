/* The making of one output that Ninja has asked for. */
#ifndef LLBOOT_LAUNCHER_LAUNCH_H
#define LLBOOT_LAUNCHER_LAUNCH_H

#include "engine/budget.h"
#include "launcher/blame.h"
#include "launcher/invocation.h"
#include "model/launcher_settings.h"
#include "model/record.h"

struct launch {
    struct launcher_settings settings;
    struct stage stage; /* the one that it runs in; all zeros if none */
    bool nested;        /* in the build of that stage's runtimes */
    struct invocation invocation;
    const char *program;   /* started in the place of the compiler; may be NULL */
    long long peak_before; /* from the last time, or 0 */
    struct record record;
    struct diag diag;
};

/* For a command that runs in the current folder. */
struct launch launch_of(struct launcher_settings settings, struct strings argv);
struct budget launch_budget(const struct launch *launch);

long long launch_expected_peak(const struct launch *launch, struct strings members);
/* Runs any command once it fits in the budget, and books its cost. */
struct outcome launch_run(struct launch *launch, struct strings argv, long long expected_memory);
void launch_book(struct launch *launch, const struct outcome *outcome);

#endif
