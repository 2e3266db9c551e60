#include "launcher/depfile.h"

#include "base/map.h"
#include "os/file.h"

#include <string.h>

struct strings depfile_parse(const char *text)
{
    struct strings words = {0};
    struct buffer word = {0};
    bool past_target = false;
    for (const char *c = text;; c++) {
        bool continued = c[0] == '\\' && c[1] == '\n';
        if (*c && !continued && !strchr(WHITESPACE, *c)) {
            if ((c[0] == '\\' && (c[1] == ' ' || c[1] == '#')) || (c[0] == '$' && c[1] == '$'))
                c++;
            buffer_add_bytes(&word, c, 1);
            continue;
        }
        if (word.length && past_target)
            strings_add(&words, text_copy(word.data));
        else if (word.length)
            past_target = text_ends(word.data, ":");
        buffer_clear(&word);
        if (!*c || (*c == '\n' && past_target))
            return words;
        c += continued;
    }
}

static void add_escaped(struct buffer *text, const char *path)
{
    for (; *path; path++) {
        if (*path == ' ' || *path == '#')
            buffer_add(text, "\\");
        else if (*path == '$')
            buffer_add(text, "$");
        buffer_add_bytes(text, path, 1);
    }
}

char *depfile_text(const char *target, struct strings prerequisites)
{
    struct buffer text = {0};
    struct map seen = {0};
    add_escaped(&text, target);
    buffer_add(&text, ":");
    LIST_EACH (path, prerequisites) {
        if (map_get(seen, *path))
            continue;
        map_put(&seen, *path, *path);
        buffer_add(&text, " \\\n ");
        add_escaped(&text, *path);
    }
    buffer_add(&text, "\n");
    return text.data;
}

bool depfile_read(const char *path, const char *except, struct strings *prerequisites,
                  struct diag *diag)
{
    const char *text = file_read(path, NULL);
    if (!text)
        return diag_errno(diag, "read", path);
    struct strings found = depfile_parse(text);
    LIST_EACH (prerequisite, found)
        if (!text_equal(*prerequisite, except))
            strings_add(prerequisites, *prerequisite);
    return true;
}
