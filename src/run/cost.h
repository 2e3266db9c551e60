/* How much work the jobs are that Ninja prints, by stages/costs.yaml. `folder` is where it runs. */
#ifndef LLBOOT_RUN_COST_H
#define LLBOOT_RUN_COST_H

double cost_of_line(const char *folder, const char *line);
/* Of all that a dry run lists. */
double cost_of_listing(const char *folder, char *listing);

#endif
