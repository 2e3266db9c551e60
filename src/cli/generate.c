/* The man page, the shells' completions and the recipes' schema, from the tables of commands and
 * options. */
#include "cli/commands.h"

#include "base/data.h"
#include "base/units.h"
#include "cli/table.h"
#include "recipe/write.h"

#include <string.h>

static const char *roff(const char *text)
{
    return text_format("\\&%s", text_replace(text_replace(text, "\\", "\\e"), "-", "\\-"));
}

static void print_man_flag(const struct flag *flag)
{
    printf(".TP\n\\fB%s\\fR %s\n%s\n", roff(text_format("--%s", flag->name)),
           roff(flag->argument ? flag->argument : ""), roff(flag->help));
}

static void print_man(void)
{
    puts(".TH LLBOOT 1 \"\" \"llboot " LLBOOT_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\nllboot \\- build a tested LLVM toolchain from its source and a GCC\n"
         ".SH SYNOPSIS\n\\fBllboot\\fR COMMAND [FLAGS]\n.SH COMMANDS");
    for (const struct subcommand *command = subcommands; command->name; command++) {
        printf(".SS %s %s\n%s\n", command->name, roff(command->operands), roff(command->summary));
        if (command->takes_recipe)
            puts("It reads \\fIllboot.yaml\\fR or \\fB\\-\\-recipe\\fR FILE, and takes the RECIPE "
                 "FLAGS.");
        struct flags flags = arguments_flags(command, !command->takes_recipe);
        LIST_EACH (flag, flags)
            print_man_flag(flag);
    }
    puts(".SH RECIPE FLAGS\nEach is a recipe key too: \\-\\-host\\-cc is host_cc. "
         "Flags beat the recipe, and the recipe beats the preset.");
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        print_man_flag(&(struct flag){option_flag(id) + 2, options[id].argument, options[id].help});
    puts(".SH EXIT STATUS\n" EXIT_CODES_TEXT "\n"
         ".SH FILES\n.TP\n.I $XDG_CACHE_HOME/llboot\ndownloads and work directories");
}

/* Empty unless the flag's values are a few fixed words. */
static struct strings choices_of(const struct flag *flag)
{
    enum option_id id = flag->argument ? option_find(flag->name) : OPTION_COUNT;
    if (id == OPT_PRESET)
        return strings_from(node_keys(data_yaml("stages/presets.yaml")).items + 1);
    return text_split(id < OPTION_COUNT && options[id].kind == KIND_CHOICE ? flag->argument : "",
                      "|");
}

static void print_bash(void)
{
    struct strings names = {0};
    puts("# shellcheck shell=bash\n_llboot() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=''\n"
         "    case ${COMP_WORDS[COMP_CWORD - 1]} in");
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        struct strings choices = choices_of(&(struct flag){options[id].key, options[id].argument});
        if (choices.count)
            printf("    %s) words='%s' ;;\n", option_flag(id), strings_join(choices, " "));
    }
    puts("    esac\n    case $word:${COMP_WORDS[1]} in");
    for (const struct subcommand *command = subcommands; command->name; command++) {
        struct flags flags = arguments_flags(command, true);
        strings_add(&names, command->name);
        printf("    -*:%s) words='--help", command->name);
        LIST_EACH (flag, flags)
            printf(" --%s", flag->name);
        puts("' ;;");
    }
    printf("    esac\n    [ \"$COMP_CWORD\" != 1 ] || words='%s --help --version'\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
           "}\ncomplete -o default -F _llboot llboot\n",
           strings_join(names, " "));
}

static const char *zsh_flag(const struct flag *flag)
{
    const char *help = text_replace(text_replace(flag->help, "[", "\\["), "]", "\\]");
    struct strings choices = choices_of(flag);
    if (!flag->argument)
        return text_format("--%s[%s]", flag->name, help);
    return text_format("*--%s=[%s]:%s:%s", flag->name, help, flag->argument,
                       choices.count ? text_format("(%s)", strings_join(choices, " ")) : "_files");
}

static void print_zsh(void)
{
    puts("#compdef llboot\nlocal -a subcommands=(");
    for (const struct subcommand *command = subcommands; command->name; command++)
        printf("    %s\n", shell_word(text_format("%s:%s", command->name, command->summary)));
    puts(")\nif ((CURRENT == 2)); then\n    _describe command subcommands\n    return\nfi\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (const struct subcommand *command = subcommands; command->name; command++) {
        struct flags flags = arguments_flags(command, true);
        printf("%s) _arguments", command->name);
        LIST_EACH (flag, flags)
            printf(" \\\n    %s", shell_word(zsh_flag(flag)));
        puts(*command->operands ? " '*:file:_files' ;;" : " ;;");
    }
    puts("esac");
}

/* It describes a tidy recipe; llboot itself reads other spellings too. */
static const char *schema_of(enum option_id id)
{
    switch (options[id].kind) {
    case KIND_SWITCH:
        return "{\"enum\": [true, false, \"true\", \"false\", \"on\", \"off\", \"yes\", \"no\"]}";
    case KIND_LIBRARY:
    case KIND_PLACE:
        return "{\"type\": [\"boolean\", \"string\"]}";
    case KIND_COUNT:
        return "{\"type\": \"integer\", \"minimum\": 1}";
    case KIND_DURATION:
        return "{\"type\": [\"integer\", \"string\"], \"minimum\": 0}";
    case KIND_LIMITS:
        return "{\"type\": [\"integer\", \"object\", \"string\", \"array\"], \"minimum\": 0, "
               "\"additionalProperties\": {\"type\": \"integer\", \"minimum\": 0}}";
    case KIND_VARIABLES:
        return "{\"type\": [\"object\", \"array\", \"string\"]}";
    case KIND_WORDS:
    case KIND_TEXTS:
    case KIND_PATHS:
        return "{\"type\": [\"array\", \"string\", \"number\", \"null\"], "
               "\"items\": {\"type\": [\"string\", \"number\"]}}";
    default:
        return "{\"type\": \"string\"}";
    }
}

static void print_schema(void)
{
    json_object *schema = json_parse(
        "{\"$schema\": \"http://json-schema.org/draft-07/schema#\", \"title\": \"llboot recipe\", "
        "\"type\": \"object\", \"additionalProperties\": false, "
        "\"properties\": {\"format\": {\"const\": " RECIPE_FORMAT "}}}");
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        struct strings choices = choices_of(&(struct flag){options[id].key, options[id].argument});
        json_object *property = choices.count ? json_new() : json_parse(schema_of(id));
        long number;
        if (choices.count)
            json_put_strings(property, "enum", choices);
        LIST_EACH (choice, choices)
            if (text_to_count(*choice, &number))
                json_object_array_add(json_get(property, "enum"), json_object_new_int64(number));
        json_put_text(property, "description", options[id].help);
        json_put(json_get(schema, "properties"), options[id].key, property);
        struct strings aliases = text_split(options[id].aliases ? options[id].aliases : "", " ");
        LIST_EACH (alias, aliases)
            json_put(json_get(schema, "properties"), *alias, property);
    }
    fputs(json_pretty(schema), stdout);
}

enum exit_code command_generate(const struct arguments *arguments, struct diag *diag)
{
    static void (*const printers[])(void) = {print_man, print_bash, print_zsh, print_schema};
    struct strings names = STRINGS("man", "bash", "zsh", "schema");
    for (size_t i = 0; i < COUNT_OF(printers); i++) {
        if (text_equal(arguments->operands.items[0], names.items[i])) {
            printers[i]();
            return EXIT_OK;
        }
    }
    diag_error(diag, NULL, "llboot cannot generate '%s'", arguments->operands.items[0]);
    diag_suggest(diag, arguments->operands.items[0], names);
    return EXIT_BAD_INPUT;
}
