/* What a person sees while a build runs: the live view on a terminal, plain lines elsewhere, and
 * the same lines in logs/build.log. Steps report in Ninja's form, "[12/345] ...". */
#ifndef LLBOOT_RUN_PROGRESS_H
#define LLBOOT_RUN_PROGRESS_H

#include "base/diag.h"
#include "base/json.h"
#include "report/live.h"
#include "run/cost.h"

#define PROGRESS_FILE "progress.json"
/* This line, then for every few seconds the time and the most memory that the build had. */
#define MEMORY_FILE "logs/memory.txt"
#define MEMORY_HEADER "llboot memory 1"

/* For llboot's own steps: prints lines that the runner shows as well as logs. */
void progress_show(const char *text);
void progress_show_messages(struct diag *diag);
void progress_count(size_t done, size_t total);

struct progress {
    struct budget budget;
    FILE *log, *samples;
    bool live;
    struct scene scene;
    const char *thinlto_folder; /* may be NULL */

    const char *step;
    size_t number, steps;
    long done, total;
    long expected_total;       /* what the dry run counted */
    struct costed_stage stage; /* and where it ran */
    double cost_done, cost_total;
    double started, counting_since, last_line, last_stored;
    long long recent_peak;
};

struct progress progress_open(json_object *plan, bool plain);
/* The live view's messages are printed now, so that they stay on the screen. */
void progress_close(struct progress *progress);

void progress_say(struct progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);
void progress_begin(struct progress *progress, const char *step, size_t number, const char *reason);

/* Takes the output of a dry run in `folder`, to weigh the work by its cost and not its count. */
void progress_expect(struct progress *progress, const char *folder, char *listing);
/* Of the step's work, from 0 to 1. Below 0 if the step does not count it. */
double progress_share(const struct progress *progress);

/* For struct observer. */
void progress_line(void *context, const char *line);
void progress_tick(void *context, long long memory);

#endif
