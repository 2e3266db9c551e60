/* From a command's flags, and the recipe file, to what it works on. */
#ifndef LLBOOT_CLI_LOAD_H
#define LLBOOT_CLI_LOAD_H

#include "cli/arguments.h"
#include "plan/config.h"

#define DEFAULT_RECIPE "llboot.yaml"

/* A new plan; NULL on bad input. */
struct plan *load_plan(const struct arguments *arguments, struct config *config, struct diag *diag);
bool load_config(const struct arguments *arguments, struct config *config, struct diag *diag);

/* Its two halves. */
struct recipe *load_recipe(const struct arguments *arguments, struct diag *diag);
bool load_config_of(const struct recipe *recipe, struct config *config, struct diag *diag);

/* A file as it is named, or that of a commit in the history of `work`, which may be NULL. */
const char *load_results_path(const char *typed, const char *work, struct diag *diag);
bool load_baseline(struct criteria *criteria, const char *work, struct diag *diag);

/* The work directory that --work names, or else the one that the recipe leads to. */
const char *load_work(const struct arguments *arguments, struct diag *diag);
/* The same for the store; NULL if it is off. */
const char *load_store(const struct arguments *arguments, struct diag *diag);
/* The folder that the one operand names. It wins over the flag that says the `same`. */
const char *load_operand(const struct arguments *arguments, enum option_id same, struct diag *diag);
/* The prefix that the operand names, or else the recipe's. */
const char *load_prefix(const struct arguments *arguments, struct diag *diag);
/* The plan of the last build in that work directory. */
struct plan *load_stored_plan(const struct arguments *arguments, struct diag *diag);

/* The one that is set, of flags that exclude each other; "" if none is; NULL if several are. */
const char *load_format(const struct arguments *arguments, struct strings formats,
                        struct diag *diag);

/* What a script hands over with --plan; - is standard input. */
struct plan *load_plan_file(const char *path, struct diag *diag);

/* Claims a work directory, unless its jobs are in Slurm's queue. */
enum exit_code load_claim(const char *work, struct diag *diag);

#endif
