#include "base/json.h"

static void release(void *object)
{
    json_object_put(object);
}

json_object *json_adopt(json_object *object)
{
    return mem_adopt(object, release);
}

json_object *json_new(void)
{
    return json_adopt(json_object_new_object());
}

json_object *json_new_array(void)
{
    return json_adopt(json_object_new_array());
}

json_object *json_parse(const char *text)
{
    return text ? json_adopt(json_tokener_parse(text)) : NULL;
}

static json_object *put_new(json_object *object, const char *key, json_object *value)
{
    json_object *replaced;
    if (json_object_object_get_ex(object, key, &replaced) && replaced)
        json_adopt(json_object_get(replaced)); /* its strings may still be borrowed */
    json_object_object_add(object, key, value);
    return value;
}

void json_put(json_object *object, const char *key, json_object *value)
{
    put_new(object, key, json_object_get(value));
}

void json_put_text(json_object *object, const char *key, const char *value)
{
    put_new(object, key, value ? json_object_new_string(value) : NULL);
}

void json_put_int(json_object *object, const char *key, long long value)
{
    put_new(object, key, json_object_new_int64(value));
}

void json_put_bool(json_object *object, const char *key, bool value)
{
    put_new(object, key, json_object_new_boolean(value));
}

void json_put_seconds(json_object *object, const char *key, double value)
{
    char *text = text_format("%.2f", value);
    put_new(object, key, json_object_new_double_s(value, text));
    mem_free(text);
}

void json_put_strings(json_object *object, const char *key, struct strings value)
{
    json_object *array = json_put_array(object, key);
    LIST_EACH (item, value)
        json_object_array_add(array, json_object_new_string(*item));
}

json_object *json_put_object(json_object *object, const char *key)
{
    return put_new(object, key, json_object_new_object());
}

json_object *json_put_array(json_object *object, const char *key)
{
    return put_new(object, key, json_object_new_array());
}

json_object *json_append_object(json_object *array)
{
    json_object *child = json_object_new_object();
    json_object_array_add(array, child);
    return child;
}

json_object *json_get(json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

const char *json_text(json_object *object, const char *key)
{
    return json_object_get_string(json_get(object, key));
}

long long json_int(json_object *object, const char *key)
{
    return json_object_get_int64(json_get(object, key));
}

double json_number(json_object *object, const char *key)
{
    return json_object_get_double(json_get(object, key));
}

bool json_flag(json_object *object, const char *key)
{
    return json_object_get_boolean(json_get(object, key));
}

struct strings json_strings(json_object *object, const char *key)
{
    struct strings list = {0};
    json_object *array = json_get(object, key);
    JSON_EACH (item, array)
        strings_add(&list, json_object_get_string(item));
    return list;
}

struct strings json_keys(json_object *object)
{
    struct strings keys = {0};
    if (json_object_is_type(object, json_type_object))
        for (struct lh_entry *entry = json_object_get_object(object)->head; entry;
             entry = entry->next)
            strings_add(&keys, entry->k);
    return keys;
}

size_t json_count(json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

json_object *json_at(json_object *array, size_t index)
{
    return index < json_count(array) ? json_object_array_get_idx(array, index) : NULL;
}

json_object *json_last(json_object *array)
{
    return json_at(array, json_count(array) - 1);
}

char *json_pretty(json_object *value)
{
    int flags = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    return text_format("%s\n", json_object_to_json_string_ext(value, flags));
}

char *json_compact(json_object *value)
{
    return text_copy(json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE));
}
