/* How far one running step is. Steps count in Ninja's form, "[12/345] ...". */
#ifndef LLBOOT_REPORT_METER_H
#define LLBOOT_REPORT_METER_H

#include "launcher/cost.h"

struct meter {
    struct costed_stage stage;
    long done, total;
    long expected_total; /* what the dry run counted */
    double cost_done, cost_total;
    double cost_of_runtimes;          /* of the nested builds that have not begun */
    double nested_cost, nested_share; /* of the one that runs */
    double started, counting_since;
};

/* Takes a line of a dry run, to weigh the work by its cost and not its count. */
void meter_expect(struct meter *meter, const char *line);
void meter_read(struct meter *meter, const char *line);

/* Of the step's work, from 0 to 1. Below 0 if the step does not count it. */
double meter_share(const struct meter *meter);
const char *meter_text(const struct meter *meter);

#endif
