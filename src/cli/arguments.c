#include "cli/arguments.h"

#include <string.h>

enum { HELP_COLUMN = 22, HELP_WIDTH = 100 };

static const struct flag recipe_flag = {
    "recipe", "FILE", "a recipe or an easyconfig (default: llboot.yaml, if there is one)"};

static bool takes_option(const struct subcommand *command, enum option_id id)
{
    return id < OPTION_COUNT &&
           (command->takes_recipe ||
            (command->recipe_keys &&
             strings_have(text_split(command->recipe_keys, " "), options[id].key)));
}

static const struct flag *own_flag(const struct subcommand *command, const char *name)
{
    for (const struct flag *flag = command->flags; flag->name; flag++)
        if (text_equal(flag->name, name))
            return flag;
    return command->takes_recipe && text_equal(name, recipe_flag.name) ? &recipe_flag : NULL;
}

struct flags arguments_flags(const struct subcommand *command, bool with_recipe)
{
    struct flags flags = {0};
    for (const struct flag *flag = command->flags; flag->name; flag++)
        *LIST_ADD(flags) = *flag;
    if (with_recipe && command->takes_recipe)
        *LIST_ADD(flags) = recipe_flag;
    for (enum option_id id = 0; with_recipe && id < OPTION_COUNT; id++)
        if (takes_option(command, id) && !own_flag(command, options[id].key))
            *LIST_ADD(flags) =
                (struct flag){option_flag(id) + 2, options[id].argument, options[id].help};
    return flags;
}

static bool unknown_flag(const struct subcommand *command, const char *typed, struct diag *diag)
{
    struct strings known = STRINGS("--help");
    struct flags flags = arguments_flags(command, true);
    LIST_EACH (flag, flags)
        strings_add(&known, text_format("--%s", flag->name));
    diag_error(diag, NULL, "`llboot %s` has no flag %s", command->name, typed);
    diag_suggest(diag, typed, known);
    return false;
}

/* A switch may stand alone, or have its value as the next word: --pch off. */
static bool is_switch_value(const char *word)
{
    return word &&
           strings_have(STRINGS("on", "off", "true", "false", "yes", "no"), text_lower(word));
}

/* Reads the flag at words[*index], and moves past its value. */
static bool parse_flag(const struct subcommand *command, struct strings words, size_t *index,
                       struct arguments *arguments, struct diag *diag)
{
    const char *word = words.items[*index], *next = words.items[*index + 1];
    if (text_starts(word, "-j"))
        word = text_format("--jobs%s%s", word[2] ? "=" : "", word + 2);
    else if (text_equal(word, "-o"))
        word = "--output";
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
    const char *typed = text_slice(word, strcspn(word, "="));
    const char *name = text_starts(typed, "--") ? typed + 2 : typed;

    const struct flag *own = own_flag(command, name);
    enum option_id id = option_find(name);
    enum option_id negated = text_starts(name, "no-") ? option_find(name + 3) : OPTION_COUNT;
    if (!value && takes_option(command, negated) && option_is_switch(negated))
        return recipe_set_flag(&arguments->flags, negated, "false", diag);
    if (!own && !takes_option(command, id))
        return unknown_flag(command, typed, diag);

    bool is_switch = own ? !own->argument : options[id].kind == KIND_SWITCH;
    if (own && is_switch && value)
        return diag_error(diag, typed, "this flag takes no value");
    if (!value && (is_switch ? !own && is_switch_value(next) : next && !text_starts(next, "--")))
        value = words.items[++*index];
    if (!value && !is_switch && !(own && *own->argument == '[')) {
        diag_error(diag, typed, "this flag needs a value");
        return diag_remedy(diag, "write %s%c%s", typed, next ? '=' : ' ',
                           own ? own->argument : options[id].argument);
    }
    if (!own)
        return recipe_set_flag(&arguments->flags, id, value ? value : "true", diag);
    struct strings values = json_strings(arguments->own, own->name);
    strings_add(&values, value);
    if (own->repeats)
        json_put_strings(arguments->own, own->name, values);
    else
        json_put_text(arguments->own, own->name, value ? value : "true");
    return true;
}

bool arguments_parse(const struct subcommand *command, struct strings words,
                     struct arguments *arguments, struct diag *diag)
{
    *arguments = (struct arguments){
        .own = json_new(), .downloads = command->downloads, .for_checkout = command->for_checkout};
    bool flags_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (flags_ended || word[0] != '-' || !word[1])
            strings_add(&arguments->operands, word);
        else if (text_equal(word, "--"))
            flags_ended = true;
        else if (!parse_flag(command, words, &i, arguments, diag))
            return false;
    }
    if (arguments->operands.count > command->most_operands)
        diag_error(diag, NULL, "`llboot %s` does not expect '%s'", command->name,
                   arguments->operands.items[command->most_operands]);
    else if (arguments->operands.count < command->least_operands)
        diag_error(diag, NULL, "`llboot %s` needs %s", command->name, command->operands);
    else
        return true;
    return diag_remedy(diag, "see `llboot %s --help`; a list is one word, as in 8.0,9.0",
                       command->name);
}

static void print_flag(const char *flag, const char *argument, const char *help)
{
    printf("  %-*s %s\n", HELP_COLUMN, text_format("%s %s", flag, argument ? argument : ""), help);
}

/* The keys' own help takes several screens, so here they are only named. */
static void print_key_names(const struct subcommand *command)
{
    printf("\nEach recipe key is a flag too; `llboot help keys` explains them:\n ");
    size_t column = 1;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        if (own_flag(command, options[id].key))
            continue;
        size_t width = strlen(option_flag(id)) + 1;
        column = column + width > HELP_WIDTH ? (size_t)printf("\n ") - 1 + width : column + width;
        printf(" %s", option_flag(id));
    }
    putchar('\n');
}

void arguments_print_help(const struct subcommand *command)
{
    printf("usage: llboot %s [FLAGS]%s%s\n\n%s\n\n", command->name, *command->operands ? " " : "",
           command->operands, command->summary);
    for (const struct flag *flag = command->flags; flag->name; flag++)
        print_flag(text_format("--%s", flag->name), flag->argument, flag->help);
    for (enum option_id id = 0; !command->takes_recipe && id < OPTION_COUNT; id++)
        if (takes_option(command, id))
            print_flag(option_flag(id), options[id].argument, options[id].help);
    if (command->takes_recipe) {
        print_flag("--recipe", recipe_flag.argument, recipe_flag.help);
        print_key_names(command);
    }
}

void arguments_print_keys(void)
{
    puts("Each of these flags is a recipe key too (--host-cc is host_cc):\n");
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        print_flag(option_flag(id), options[id].argument, options[id].help);
}
