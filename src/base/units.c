#include "base/units.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

struct unit {
    const char *spellings;
    double factor;
};

static bool parse_quantity(const char *text, const struct unit *units, double *value)
{
    if (!isdigit((unsigned char)*text))
        return false;
    char *rest;
    *value = strtod(text, &rest);
    const char *word = text_format("|%s|", text_lower(text_trim(rest)));
    for (; units->spellings; units++) {
        if (strstr(units->spellings, word)) {
            *value *= units->factor;
            return *value < 1e18;
        }
    }
    return false;
}

bool size_parse(const char *text, long long *bytes)
{
    static const struct unit units[] = {
        {"|m|mb|mib|mi|", MIB}, {"|g|gb|gib|gi|", GIB}, {"|t|tb|tib|ti|", 1024.0 * GIB}, {NULL, 0}};
    double value;
    if (!parse_quantity(text, units, &value))
        return false;
    *bytes = (long long)value;
    return true;
}

char *size_text(long long bytes)
{
    if (bytes >= GIB)
        return text_format("%.1f GiB", (double)bytes / GIB);
    return text_format("%lld MiB", (bytes + MIB / 2) / MIB);
}

bool duration_parse(const char *text, long *seconds)
{
    static const struct unit units[] = {{"||s|sec|secs|second|seconds|", 1},
                                        {"|m|min|mins|minute|minutes|", 60},
                                        {"|h|hour|hours|", 3600},
                                        {NULL, 0}};
    double value;
    if (!parse_quantity(text, units, &value) || (value > 0 && value < 1))
        return false;
    *seconds = (long)value;
    return true;
}

char *duration_text(double seconds)
{
    long whole = (long)(seconds + 0.5);
    if (whole < 60)
        return text_format("%lds", whole);
    if (whole < 3600)
        return text_format("%ldm%02lds", whole / 60, whole % 60);
    return text_format("%ldh%02ldm", whole / 3600, whole % 3600 / 60);
}

char *shell_word(const char *word)
{
    const char *c = word;
    while (*c && (isalnum((unsigned char)*c) || strchr("%+,-./:=@_", *c)))
        c++;
    return *word && !*c ? text_copy(word) : text_format("'%s'", text_replace(word, "'", "'\\''"));
}

char *shell_command(struct strings argv)
{
    struct strings words = {0};
    LIST_EACH (argument, argv)
        strings_add(&words, shell_word(*argument));
    return strings_join(words, " ");
}

struct strings shell_split(const char *command)
{
    struct strings argv = {0};
    wordexp_t words;
    if (command && wordexp(command, &words, WRDE_NOCMD) == 0) {
        for (size_t i = 0; i < words.we_wordc; i++)
            strings_add(&argv, text_copy(words.we_wordv[i]));
        wordfree(&words);
    }
    return argv;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
