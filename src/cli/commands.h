/* The subcommands. main() prints whatever they leave in `diag`. */
#ifndef LLBOOT_CLI_COMMANDS_H
#define LLBOOT_CLI_COMMANDS_H

#include "cli/arguments.h"

typedef enum exit_code command_function(const struct arguments *arguments, struct diag *diag);

command_function command_build, command_fetch;                      /* build.c */
command_function command_plan, command_doctor, command_gpus;        /* preview.c */
command_function command_status, command_report, command_clean;     /* workdir.c */
command_function command_judge, command_diff;                       /* judge.c */
command_function command_test;                                      /* test.c */
command_function command_verify, command_package, command_rollback; /* prefix.c */
command_function command_init, command_import;                      /* recipe.c */
command_function command_submit, command_job, command_worker;       /* cluster.c */
command_function command_list;                                      /* list.c */
command_function command_try, command_bisect;                       /* hunt.c */
command_function command_history;                                   /* history.c */
command_function command_generate;                                  /* generate.c */
command_function command_step;                                      /* step.c */

#endif
