/* How far one running step is. Steps count in Ninja's form, "[12/345] ...". */
#ifndef LLBOOT_REPORT_METER_H
#define LLBOOT_REPORT_METER_H

#include "launcher/cost.h"

struct meter {
    struct costed_stage stage;
    long done, total;
    long expected_total; /* what the dry run counted */
    long nested_total;   /* of the nested build that printed the last line */
    double cost_done, cost_total;
    double cost_of_runtimes;            /* of the nested builds that have not begun */
    double nested_cost;                 /* of the one that runs */
    double cpu_seconds, seconds_before; /* in all, and of the commands that count as done */
    double seconds_per_cost, recent_cores, noted;
    double started, counting_since;
};

/* Takes a line of a dry run, to weigh the work by its cost and not its count. */
void meter_expect(struct meter *meter, const char *line);
void meter_read(struct meter *meter, const char *line);
/* The longest commands start first, so what still runs is much of what has been done. */
void meter_note_cpu(struct meter *meter, double finished_seconds, double running_seconds,
                    double now);

/* Of the step's work, from 0 to 1. Below 0 if the step does not count it. */
double meter_share(const struct meter *meter);
/* Below 0 if there is no telling. */
double meter_seconds_left(const struct meter *meter, double now);
const char *meter_text(const struct meter *meter);

#endif
