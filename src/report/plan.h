/* A plan, for people and as a shell script. */
#ifndef LLBOOT_REPORT_PLAN_H
#define LLBOOT_REPORT_PLAN_H

#include "model/plan.h"

/* What is built, for which GPUs, and where. */
char *plan_headline(const struct plan *plan);
char *plan_text(const struct plan *plan);
/* `llboot` is the program that the script starts for llboot's own steps. */
char *plan_script(const struct plan *plan, const char *llboot);

#endif
