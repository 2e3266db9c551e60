#include "plan/plan.h"
void plan_add_checks(json_object *plan, const struct config *config, const struct stage *last,
                     const char *built, struct diag *diag)
{
    (void)plan;
    (void)config;
    (void)last;
    (void)built;
    (void)diag;
}
