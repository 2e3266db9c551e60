/* The steps of a build. A plan is JSON: `plan --json` prints it, the work directory keeps it,
 * and the runner and llboot's own steps read nothing else.
 *
 * A step has:
 *   id, argv
 *   needs    steps whose results it uses; it runs again when one of them has
 *   with     its other inputs; llboot's own steps find their settings here
 *   env      variables that the recipe sets for it
 *   tuning   how many words at the end of argv are no input, such as the job count
 *   watch    files and folders whose content is an input
 *   outputs  it runs again if one is missing
 *   twins    two files; it runs again unless they are there and equal
 *   probe    a check of its own says whether it is outdated: see run/inputs.c
 *   dry_run  argv starts with `ninja -C FOLDER`; what it lists with -n gives the time left
 *   go_on    if it says no (exit 3), the build goes on, and ends with 3
 *   online   it keeps the user's environment, for proxies and certificates */
#ifndef LLBOOT_PLAN_PLAN_H
#define LLBOOT_PLAN_PLAN_H

#include "plan/stage.h"

#define SELF_PATH "bin/llboot"

json_object *plan_make(const struct config *config, struct diag *diag);

/* Fits a plan to the machines that run it. No step runs again for that. */
void plan_tune(json_object *plan, struct resources share, struct strings workers);
/* This node's jobs and the workers' together. */
long plan_ninja_jobs(json_object *plan);

/* NULL if the plan has no such step. */
json_object *plan_step(json_object *plan, const char *id);

/* Whether the step `id` uses what `other` makes, itself or through other steps. */
bool plan_step_needs(json_object *plan, const char *id, const char *other);

/* With the user's own folder in the place of the tree, which is a copy of it. */
const char *plan_in_users_paths(json_object *plan, const char *text);

json_object *plan_last_stage(json_object *plan);
/* NULL if no stage is built with ThinLTO. */
const char *plan_thinlto_folder(json_object *plan);

/* The libraries of stages/requirements.yaml that some stage is built with. */
struct strings plan_libraries(json_object *plan);

/* Where the step test.COMPONENT leaves its results. */
const char *plan_test_results(json_object *plan, const char *component);

/* For the files that make a plan: adds a step, which llboot itself runs if `argv` is empty. */
json_object *plan_add_step(json_object *plan, const char *id, struct strings needs,
                           struct strings argv);
/* All stages, after the step `before`. Returns the id of their last step. */
const char *plan_add_stages(json_object *plan, const struct config *config, const char *before,
                            struct stage *last);
/* Compare, tests, verdict, install and verify, which follow the step `built`. */
void plan_add_checks(json_object *plan, const struct config *config, const struct stage *last,
                     const char *built, struct diag *diag);

#endif
