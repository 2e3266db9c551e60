/* Can this machine do this recipe? Finds in a second what would otherwise fail in hours. */
#ifndef LLBOOT_DOCTOR_DOCTOR_H
#define LLBOOT_DOCTOR_DOCTOR_H

#include "plan/config.h"

/* Returns what it looked at: {"checks": [{"name", "result": ok | warning | failed, "detail"}]}.
 * Every problem is also in `diag`, with its remedy. */
json_object *doctor_examine(const struct config *config, json_object *plan, struct diag *diag);

/* For the files that do the checks. */
struct doctor {
    const struct config *config;
    json_object *plan, *checks;
    struct diag *diag;
};

void doctor_ok(struct doctor *doctor, const char *name, const char *detail);
void doctor_problem(struct doctor *doctor, enum severity severity, const char *name,
                    const char *detail, const char *remedy);

void examine_software(struct doctor *doctor);
void examine_room(struct doctor *doctor);

#endif
