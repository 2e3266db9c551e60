/* A plan, for people and as a shell script. */
#ifndef LLBOOT_REPORT_PLAN_H
#define LLBOOT_REPORT_PLAN_H

#include "base/json.h"

/* What is built, for which GPUs, and where. */
char *plan_headline(json_object *plan);
char *plan_text(json_object *plan);
/* `llboot` is the program that the script starts for llboot's own steps. */
char *plan_script(json_object *plan, const char *llboot);

#endif
