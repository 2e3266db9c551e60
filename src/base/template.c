#include "base/template.h"

#include <string.h>

const char *template_fill(const char *text, struct pairs values)
{
    struct buffer result = {0};
    for (const char *start, *end; (start = strstr(text, "${")) && (end = strchr(start, '}'));) {
        const char *name = text_slice(start + 2, (size_t)(end - start - 2));
        const struct pair *known = pairs_find(values, name);
        const char *value = known ? known->value : "${";
        buffer_format(&result, "%.*s%s", (int)(start - text), text, value ? value : "");
        text = known ? end + 1 : start + 2;
    }
    buffer_add(&result, text);
    return result.data;
}
