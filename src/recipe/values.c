#include "recipe/values.h"

#include "base/units.h"
#include "model/releases.h"
#include "os/path.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool value_is_url(const char *text)
{
    return fnmatch("[a-z]*://*", text, 0) == 0;
}

bool value_names_file(const char *text, const char *folder)
{
    return path_exists(path_absolute(text, folder)) ||
           strings_match(STRINGS("-", "[/~.]*", "*.@(json|xml|log|txt|gz|xz|zst|bz2)"), text);
}

/* Each reader gives the clean form, or NULL after setting what it expected. */

static const char *read_switch(const char *text, const char **expected)
{
    *expected = "true or false (yes, no, on and off work too)";
    if (strings_have(STRINGS("true", "yes", "y", "on", "1"), text_lower(text)))
        return "true";
    return strings_have(STRINGS("false", "no", "n", "off", "0"), text_lower(text)) ? "false" : NULL;
}

static const char *read_version(const char *text, const char **expected)
{
    *expected = "a release such as 22.1.8, a series such as 22, or latest";
    const char *number = text_lower(text);
    if (text_equal(number, "latest"))
        return release_newest(NULL);
    static const char *const prefixes[] = {"llvmorg-", "llvm-", "v"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts(number, prefixes[i]))
            number += strlen(prefixes[i]);
    return fnmatch("[1-9]*([0-9])?(.+([0-9])?(.+([0-9])?(-rc[0-9])))", number, FNM_EXTMATCH) == 0
               ? number
               : NULL;
}

static const char *read_checksum(const char *text, const char **expected)
{
    *expected = "the 64 hexadecimal digits that sha256sum prints";
    const char *sum = text_lower(text);
    return strlen(sum) == 64 && strspn(sum, "0123456789abcdef") == 64 ? sum : NULL;
}

static const char *read_limit(const char *text, const char **expected)
{
    *expected = "a number of failures, 0 or more, or SUITE=NUMBER";
    const char *equals = strrchr(text, '=');
    const char *suite =
        equals ? text_lower(text_trim(text_slice(text, (size_t)(equals - text)))) : "total";
    long count;
    bool valid = *suite && text_to_count(text_trim(equals ? equals + 1 : text), &count);
    return valid ? text_format("%s=%ld", suite, count) : NULL;
}

static const char *read_library(enum option_id id, struct typed_value typed, const char **expected)
{
    bool can_be_static = strstr(options[id].argument, "static");
    if (can_be_static && text_equal(text_lower(typed.text), "static"))
        return "static";
    const char *word = text_equal(text_lower(typed.text), "system") ? "on" : typed.text;
    const char *choice = read_switch(word, expected);
    *expected =
        text_format("on, off, %sor the prefix that it is installed in, as a path with a slash",
                    can_be_static ? "static, " : "");
    return choice || !strpbrk(word, "/~") ? choice : path_absolute(word, typed.folder);
}

static const char *read_choice(const char *text, const char *choices, const char **expected)
{
    if (text_equal(read_switch(text, expected), "false"))
        text = "none";
    *expected = text_format("one of %s", text_replace(choices, "|", ", "));
    struct strings words = text_split(choices, "|");
    LIST_EACH (word, words)
        if (strcasecmp(*word, text) == 0)
            return *word;
    return NULL;
}

/* Slurm's way to write a time too: 01:30:00, or 2-00:00:00. */
static const char *read_duration(const char *text, const char **expected)
{
    *expected = "a time, such as 300, 90s, 5m, 2h or 01:30:00";
    static const long seconds_in[] = {24L * 3600, 3600, 60, 1};
    long seconds = 0;
    if (fnmatch("?(+([0-9])-)+([0-9]):[0-5][0-9]:[0-5][0-9]", text, FNM_EXTMATCH) != 0)
        return duration_parse(text, &seconds) ? text_format("%ld", seconds) : NULL;
    struct strings parts = text_split(text, "-:");
    for (size_t i = 0; i < parts.count; i++)
        seconds += (int)strtol(parts.items[i], NULL, 10) *
                   seconds_in[COUNT_OF(seconds_in) - parts.count + i];
    return seconds >= 0 ? text_format("%ld", seconds) : NULL;
}

static const char *read_one(enum option_id id, struct typed_value typed, const char **expected)
{
    const char *text = typed.text;
    long number;
    long long bytes;
    if (id == OPT_LLVM)
        return read_version(text, expected);
    if (id == OPT_REF) {
        *expected = "the name of a tag, a branch or a commit";
        return *text == '-' || strpbrk(text, WHITESPACE ":") ? NULL : text;
    }

    if (id == OPT_BASELINE && !value_names_file(text, typed.folder))
        return text;
    if (id == OPT_SHA256)
        return read_checksum(text, expected);
    if (id == OPT_SLURM_TIME && text_to_count(text, &number)) {
        *expected = "a unit, as in 90m: a bare number is minutes to Slurm and seconds to llboot";
        return NULL;
    }
    if (id == OPT_GLIBC) {
        *expected = "a version such as 2.28";
        return fnmatch("2.[1-9][0-9]", text, 0) == 0 ? text : NULL;
    }
    if (id == OPT_CPU) {
        *expected = "generic, native, or a name that the compilers take after -march=";
        return fnmatch("[a-z]*([a-z0-9_.+-])", text_lower(text), FNM_EXTMATCH) == 0
                   ? text_lower(text)
                   : NULL;
    }
    switch (options[id].kind) {
    case KIND_PATH:
    case KIND_PATHS:
    case KIND_PROGRAM: {
        bool bare = options[id].kind == KIND_PROGRAM && !strchr(text, '/');
        bool url = (id == OPT_SOURCE || id == OPT_CCACHE_STORE) && value_is_url(text);
        return bare || url ? text : path_absolute(text, typed.folder);
    }
    case KIND_SWITCH:
        return read_switch(text, expected);
    case KIND_LIBRARY:
        return read_library(id, typed, expected);
    case KIND_PLACE: {
        const char *choice =
            read_switch(text_equal(text_lower(text), "none") ? "off" : text, expected);
        return choice ? choice : path_absolute(text, typed.folder);
    }
    case KIND_COUNT:
        *expected = text_format("a whole number from 1 to %d", MAX_JOBS);
        return text_to_count(text, &number) && number >= 1 && number <= MAX_JOBS ? text : NULL;
    case KIND_SIZE:
        *expected = text_format("a size with a unit, such as 8G or 8 GiB%s",
                                id == OPT_MEMORY ? ", of 512M or more" : "");
        return size_parse(text, &bytes) && (id != OPT_MEMORY || bytes >= GIB / 2)
                   ? text_format("%lld", bytes)
                   : NULL;
    case KIND_DURATION:
        return read_duration(text, expected);
    case KIND_CHOICE:
        return read_choice(text, options[id].argument, expected);
    case KIND_LIMITS:
        return read_limit(text, expected);
    case KIND_VARIABLES:
        *expected = "NAME=VALUE";
        text += text_starts(text, "-D") ? 2 : 0;
        /* An install's recipe has names alone, and secrets_require() asks for their values. */
        return fnmatch(id == OPT_ENV ? "[A-Za-z_]@(*=*|*([[:alnum:]_.-]))" : "[A-Za-z_]*=*", text,
                       FNM_EXTMATCH) == 0
                   ? text
                   : NULL;
    default:
        return text;
    }
}

/* $NAME and ${NAME}. A shell has done that for flags, and a path that exists as it is written is
 * meant so. */
static const char *expand(enum option_id id, struct typed_value typed, struct diag *diag)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
    enum option_kind kind = options[id].kind;
    bool is_path = kind == KIND_PATH || kind == KIND_PATHS || kind == KIND_PROGRAM ||
                   kind == KIND_LIBRARY || kind == KIND_PLACE;
    if (!is_path || !typed.folder || !strchr(typed.text, '$') || value_is_url(typed.text) ||
        path_exists(path_absolute(typed.text, typed.folder)))
        return typed.text;
    struct buffer result = {0};
    for (const char *c = typed.text; *c;) {
        bool braced = text_starts(c, "${");
        const char *name =
            *c == '$' ? text_slice(c + 1 + braced, strspn(c + 1 + braced, letters)) : "";
        if (!*name || (braced && c[2 + strlen(name)] != '}')) {
            buffer_add_bytes(&result, c++, 1);
            continue;
        }
        const char *value = getenv(name);
        if (!value || !*value) {
            diag_error(diag, typed.place, "%s has $%s in it, which is not set", options[id].key,
                       name);
            diag_remedy(diag, "set %s, or write the path out", name);
            return NULL;
        }
        buffer_add(&result, value);
        c += 1 + strlen(name) + (braced ? 2 : 0);
    }
    return buffer_text(&result);
}

static struct strings pieces_of(enum option_id id, const char *text)
{
    if (options[id].kind == KIND_LIMITS)
        return text_split(text, ",");
    /* "-C rome" and "--qos=long --exclusive" are several arguments; "--comment=a b" is one. */
    bool several = (id == OPT_SLURM_ARGS || id == OPT_SLURM_GPU_ARGS) &&
                   fnmatch("@(* -*|+([!=]) *)", text, FNM_EXTMATCH) == 0;
    return several ? text_split(text, WHITESPACE) : STRINGS(text);
}

bool value_read(enum option_id id, struct typed_value typed, struct strings *values,
                struct diag *diag)
{
    const struct option *option = &options[id];
    const char *text = text_trim(text_replace(typed.text, "\u00a0", " "));
    if (id == OPT_DISTCC && fnmatch("*[[:alnum:]-]\\[*", text, 0) == 0) {
        diag_error(diag, typed.place, "'%s' is a range of hosts", text);
        return diag_remedy(diag, "list each of them, as `scontrol show hostnames` does");
    }
    if (option->kind == KIND_WORDS) {
        text = text_replace(text_replace(text, "\u2018", "'"), "\u2019", "'");
        text = text_replace(text_replace(text, "\u201c", "'"), "\u201d", "'");
        strings_add_all(values, text_split(text, WHITESPACE ",;[]'\""));
        return true;
    }
    if (!*text) {
        diag_error(diag, typed.place, "%s has an empty value", option->key);
        return diag_remedy(diag, "give it a value, or leave it out");
    }
    struct strings pieces = pieces_of(id, text);
    LIST_EACH (piece, pieces) {
        const char *expected = NULL;
        typed.text = text_trim(*piece);
        typed.text = expand(id, typed, diag);
        if (!typed.text)
            return false;
        const char *clean = read_one(id, typed, &expected);
        if (!clean) {
            diag_error(diag, typed.place, "%s cannot be '%s'", option->key, typed.text);
            return diag_remedy(diag, "use %s", expected);
        }
        strings_add(values, clean);
    }
    return true;
}
