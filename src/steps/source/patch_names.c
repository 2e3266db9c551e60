#include "steps/source/patch_names.h"

#include <stdlib.h>
#include <string.h>

/* git and diff quote as C does. Moves `*cursor` past the closing quote. */
static const char *unquote(const char **cursor)
{
    static const char letters[] = "abtnvfr", meanings[] = "\a\b\t\n\v\f\r";
    struct buffer name = {0};
    const char *c = *cursor + 1;
    for (; *c && *c != '"'; c++) {
        char byte = *c;
        if (byte == '\\' && strspn(c + 1, "01234567") >= 3) {
            byte = (char)strtol(text_slice(c + 1, 3), NULL, 8);
            c += 3;
        } else if (byte == '\\' && c[1]) {
            const char *letter = strchr(letters, *++c);
            byte = *(letter ? meanings + (letter - letters) : c);
        }
        buffer_add_bytes(&name, &byte, 1);
    }
    *cursor = c + (*c != '\0');
    return buffer_text(&name);
}

/* A tab ends the name, and so does a space where a mailer has replaced that tab. */
static void add_name(const char *c, struct strings *names)
{
    if (*c == '"') {
        strings_add(names, unquote(&c));
    } else if (*c && !text_starts(c, "/dev/null")) {
        strings_add(names, text_slice(c, strcspn(c, "\t")));
        if (strcspn(c, " ") < strcspn(c, "\t"))
            strings_add(names, text_slice(c, strcspn(c, " ")));
    }
}

/* Any space may be the one between the two. */
static void add_pair(const char *pair, struct strings *names)
{
    for (const char *space = pair; (space = strchr(space, ' ')); space++) {
        add_name(text_slice(pair, (size_t)(space - pair)), names);
        add_name(space + 1, names);
    }
}

struct strings patch_names(const char *text)
{
    struct strings names = {0};
    char *cursor = text_copy(text);
    const char *previous = "";
    for (const char *line; (line = text_next_line(&cursor)); previous = line) {
        if (text_starts(line, "diff --git ")) {
            add_pair(text_after(line, "diff --git "), &names);
        } else if (text_starts(previous, "--- ") && text_starts(line, "+++ ")) {
            add_name(text_after(previous, "--- "), &names);
            add_name(text_after(line, "+++ "), &names);
        }
    }
    return names;
}

const char *patch_strip(const char *name, int level)
{
    for (; name && level; level--) {
        name = strchr(name, '/');
        name = name ? name + strspn(name, "/") : NULL;
    }
    return name && *name ? name : NULL;
}

/* How many of its leading parts exist. */
static int depth_of(const char *path, bool (*exists)(const char *, const void *),
                    const void *context)
{
    int depth = 0;
    for (const char *end = path; path && *end; depth++) {
        end += 1 + strcspn(end + 1, "/");
        if (!exists(text_slice(path, (size_t)(end - path)), context))
            break;
    }
    return depth;
}

int patch_level(const char *text, bool (*exists)(const char *path, const void *context),
                const void *context)
{
    struct strings names = patch_names(text);
    /* If nothing exists, all is new. A prefix then shows in names that differ, or in git's b/. */
    int best = names.count && (text_starts(names.items[names.count - 1], "b/") ||
                               (names.count > 1 && strchr(names.items[0], '/') &&
                                !text_equal(names.items[0], names.items[1])));
    long best_score = 0;
    for (int level = 0, left = 1; left; level++) {
        long score = left = 0;
        LIST_EACH (name, names) {
            left += patch_strip(*name, level) != NULL;
            score += depth_of(patch_strip(*name, level), exists, context);
        }
        if (score > best_score) {
            best = level;
            best_score = score;
        }
    }
    return best;
}
