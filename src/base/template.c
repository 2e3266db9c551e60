#include "base/template.h"

#include <string.h>

const char *template_fill(const char *text, json_object *values)
{
    struct buffer result = {0};
    for (const char *start, *end; (start = strstr(text, "${")) && (end = strchr(start, '}'));) {
        const char *name = text_slice(start + 2, (size_t)(end - start - 2));
        bool known = json_object_object_get_ex(values, name, NULL);
        const char *value = known ? json_text(values, name) : "${";
        buffer_format(&result, "%.*s%s", (int)(start - text), text, value ? value : "");
        text = known ? end + 1 : start + 2;
    }
    buffer_add(&result, text);
    return result.data;
}
