#include "recipe/easyconfig/translator.h"

#include "os/path.h"
#include "recipe/values.h"

#include <string.h>

const char *eb_place(const struct translator *translator, const char *name)
{
    const char *place = json_text(translator->file.places, name);
    return place ? place : translator->path;
}

json_object *eb_value(struct translator *translator, const char *name)
{
    strings_add_once(&translator->used, name);
    return json_get(translator->file.values, name);
}

bool eb_switch(struct translator *translator, const char *name, bool fallback)
{
    json_object *value = eb_value(translator, name);
    if (value && !json_object_is_type(value, json_type_boolean) &&
        !json_object_is_type(value, json_type_int)) {
        /* To Python, 'False' is true. */
        diag_error(translator->diag, eb_place(translator, name), "%s is %s", name,
                   json_compact(value));
        diag_remedy(translator->diag, "write True or False, with no quotes");
    }
    return value ? json_object_get_boolean(value) : fallback;
}

json_object *eb_list(struct translator *translator, const char *name)
{
    json_object *value = eb_value(translator, name);
    if (!value || json_object_is_type(value, json_type_array))
        return value;
    json_object *list = json_new_array();
    json_object_array_add(list, json_object_get(value));
    return list;
}

const char *eb_text(struct translator *translator, const char *name, json_object *value)
{
    if (!value)
        return NULL;
    if (json_object_is_type(value, json_type_array) ||
        json_object_is_type(value, json_type_object)) {
        diag_error(translator->diag, eb_place(translator, name), "%s has %s", name,
                   json_compact(value));
        diag_remedy(translator->diag, "write a string or a number there");
        return NULL;
    }
    const char *version = json_text(translator->file.values, "version"),
               *text = text_replace(json_object_get_string(value), "%(version)s", version);
    if (!strstr(text, "%("))
        return text;
    diag_error(translator->diag, eb_place(translator, name), "'%s' has a template that is not read",
               text);
    diag_remedy(translator->diag, "write out all but %%(version)s");
    return NULL;
}

void eb_set(struct translator *translator, const char *name, enum option_id id, const char *text)
{
    struct setting *setting = &translator->result->recipe.settings[id];
    if (!text)
        return;
    setting->place = eb_place(translator, name);
    value_read(id, (struct typed_value){text, setting->place, path_parent(translator->path)},
               &setting->values, translator->diag);
}

void eb_remark(struct translator *translator, const char *name, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = text_vformat(format, args);
    va_end(args);
    strings_add(&translator->result->remarks, text);
    diag_add(translator->diag, SEVERITY_WARNING, eb_place(translator, name), "%s", text);
}
