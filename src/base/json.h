/* Short forms over json-c. Getters accept NULL and the wrong type, and give an empty value. */
#ifndef LLBOOT_BASE_JSON_H
#define LLBOOT_BASE_JSON_H

#include "base/text.h"

#include <json-c/json.h>

/* Roots belong to the arena; a value that is put into one is shared, not moved. */
json_object *json_new(void);
json_object *json_new_array(void);
json_object *json_adopt(json_object *object);
/* NULL unless all of `text` is JSON. */
json_object *json_parse(const char *text);

void json_put(json_object *object, const char *key, json_object *value);
/* NULL becomes null. */
void json_put_text(json_object *object, const char *key, const char *value);
void json_put_int(json_object *object, const char *key, long long value);
void json_put_bool(json_object *object, const char *key, bool value);
/* To two decimals. */
void json_put_seconds(json_object *object, const char *key, double value);
void json_put_strings(json_object *object, const char *key, struct strings value);
/* These create an empty child and return it. */
json_object *json_put_object(json_object *object, const char *key);
json_object *json_put_array(json_object *object, const char *key);
json_object *json_append_object(json_object *array);

json_object *json_get(json_object *object, const char *key);
/* NULL if absent. */
const char *json_text(json_object *object, const char *key);
long long json_int(json_object *object, const char *key);
double json_number(json_object *object, const char *key);
bool json_flag(json_object *object, const char *key);
struct strings json_strings(json_object *object, const char *key);
struct strings json_keys(json_object *object);
size_t json_count(json_object *array);
/* NULL past the end. */
json_object *json_at(json_object *array, size_t index);
json_object *json_last(json_object *array);

#define JSON_EACH(item, array)                                                                     \
    for (size_t item##_index = 0; item##_index < json_count(array); item##_index++)                \
        for (json_object *item = json_at(array, item##_index); item; (item) = NULL)

/* Indented, with a final newline. */
char *json_pretty(json_object *value);
/* On one line, with no newline. */
char *json_compact(json_object *value);

#endif
