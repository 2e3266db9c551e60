/* A command line: the command's own flags, the recipe's flags, and operands. */
#ifndef LLBOOT_CLI_ARGUMENTS_H
#define LLBOOT_CLI_ARGUMENTS_H

#include "base/json.h"
#include "recipe/recipe.h"

struct flag {
    const char *name;     /* without the dashes */
    const char *argument; /* NULL for a switch; in brackets if it may be left out */
    const char *help;
    bool repeats;
};

struct arguments {
    json_object *own; /* flag: its value, or true */
    struct recipe flags;
    struct strings operands;
    bool downloads, for_checkout; /* as the command says */
};

enum { MAX_OWN_FLAGS = 10 };

struct subcommand {
    const char *name, *operands, *summary;
    enum exit_code (*run)(const struct arguments *arguments, struct diag *diag);
    size_t least_operands, most_operands;
    bool takes_recipe, downloads;
    bool for_checkout;       /* with no source named, it takes the checkout that it runs in */
    const char *recipe_keys; /* otherwise, those that it takes as flags */
    struct flag flags[MAX_OWN_FLAGS];
};

bool arguments_parse(const struct subcommand *command, struct strings words,
                     struct arguments *arguments, struct diag *diag);
struct flags {
    struct flag *items;
    size_t count, capacity;
};

/* The command's own flags, and if asked for, those of the recipe that it takes. */
struct flags arguments_flags(const struct subcommand *command, bool with_recipe);
void arguments_print_help(const struct subcommand *command);
void arguments_print_keys(void);

#endif
