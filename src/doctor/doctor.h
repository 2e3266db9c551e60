/* Can this machine do this recipe? Finds in a second what would otherwise fail in hours. */
#ifndef LLBOOT_DOCTOR_DOCTOR_H
#define LLBOOT_DOCTOR_DOCTOR_H

#include "base/json.h"
#include "model/requirements.h"
#include "plan/config.h"

/* Returns what it looked at: {"checks": [{"name", "result": ok | warning | failed, "detail"}]}.
 * Every problem is also in `diag`, with its remedy. */
json_object *doctor_examine(const struct config *config, const struct plan *plan,
                            struct diag *diag);

/* On a login node, whose memory and limits say nothing about the nodes that build. */
void doctor_examine_for_slurm(const struct config *config, const struct plan *plan,
                              struct diag *diag);

/* Only the warnings about CUDA and ROCm, which `plan` gives too. */
void doctor_warn_of_toolkits(const struct config *config, struct diag *diag);

/* A place on a roomy local disk, if the default work directory would be on a small one or on a
 * network. */
const char *doctor_better_work(const struct config *config);

/* For the files that do the checks. */
struct doctor {
    const struct config *config;
    const struct plan *plan;
    json_object *checks;
    struct diag *diag;
    bool for_slurm; /* all nodes must see the work directory */
};

void doctor_ok(struct doctor *doctor, const char *name, const char *detail);
void doctor_problem(struct doctor *doctor, enum severity severity, const char *name,
                    const char *detail, const char *remedy);

/* The commands that install a requirement. */
const char *how_to_install(const struct node *required);
/* `kind` names it in stages/requirements.yaml. False if it is missing or too old; with no
 * `remedy`, its packages are named. */
bool examine_program(struct doctor *doctor, const char *name, const char *kind,
                     const struct tool *tool, const char *remedy);
/* For a program that the recipe's key names: installing the usual package would not help.
 * NULL if the key is not set. */
const char *how_to_correct(const struct config *config, enum option_id key);

void examine_compiler(struct doctor *doctor);
void examine_software(struct doctor *doctor);
void examine_toolkits(struct doctor *doctor);
void examine_room(struct doctor *doctor);
void examine_limits(struct doctor *doctor);
void examine_node(struct doctor *doctor);

#endif
