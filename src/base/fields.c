#include "base/fields.h"

#include <string.h>

/* What every LIST_OF looks like. */
struct any_list {
    char *items;
    size_t count, capacity;
};

static void write_pairs(json_object *object, const struct pairs *pairs)
{
    LIST_EACH (pair, *pairs)
        json_put_text(object, pair->name, pair->value);
}

static void write_list(json_object *array, const struct field *field, const void *member)
{
    struct any_list list;
    memcpy(&list, member, sizeof list);
    for (size_t i = 0; i < list.count; i++)
        fields_write(json_append_object(array), field->fields, list.items + i * field->item_size);
}

json_object *fields_write(json_object *object, const struct field *fields, const void *value)
{
    for (const struct field *field = fields; field->name; field++) {
        const void *member = (const char *)value + field->offset;
        switch (field->type) {
        case FIELD_TEXT:
            json_put_text(object, field->name, *(const char *const *)member);
            break;
        case FIELD_INT:
            json_put_int(object, field->name, *(const long long *)member);
            break;
        case FIELD_SECONDS:
            json_put_seconds(object, field->name, *(const double *)member);
            break;
        case FIELD_FLAG:
            json_put_bool(object, field->name, *(const bool *)member);
            break;
        case FIELD_STRINGS:
            json_put_strings(object, field->name, *(const struct strings *)member);
            break;
        case FIELD_PAIRS:
            write_pairs(json_put_object(object, field->name), member);
            break;
        case FIELD_STRUCT:
            fields_write(json_put_object(object, field->name), field->fields, member);
            break;
        case FIELD_LIST:
            write_list(json_put_array(object, field->name), field, member);
            break;
        }
    }
    return object;
}

static struct pairs read_pairs(json_object *object)
{
    struct pairs pairs = {0};
    struct strings names = json_keys(object);
    LIST_EACH (name, names)
        *LIST_ADD(pairs) = (struct pair){*name, json_text(object, *name)};
    return pairs;
}

static void read_list(json_object *array, const struct field *field, void *member)
{
    size_t count = json_count(array);
    struct any_list list = {mem_alloc((count + 2) * field->item_size), count, count + 2};
    for (size_t i = 0; i < count; i++)
        fields_read(json_at(array, i), field->fields, list.items + i * field->item_size);
    memcpy(member, &list, sizeof list);
}

void fields_read(json_object *object, const struct field *fields, void *value)
{
    for (const struct field *field = fields; field->name; field++) {
        void *member = (char *)value + field->offset;
        switch (field->type) {
        case FIELD_TEXT:
            *(const char **)member = json_text(object, field->name);
            break;
        case FIELD_INT:
            *(long long *)member = json_int(object, field->name);
            break;
        case FIELD_SECONDS:
            *(double *)member = json_number(object, field->name);
            break;
        case FIELD_FLAG:
            *(bool *)member = json_flag(object, field->name);
            break;
        case FIELD_STRINGS:
            *(struct strings *)member = json_strings(object, field->name);
            break;
        case FIELD_PAIRS:
            *(struct pairs *)member = read_pairs(json_get(object, field->name));
            break;
        case FIELD_STRUCT:
            fields_read(json_get(object, field->name), field->fields, member);
            break;
        case FIELD_LIST:
            read_list(json_get(object, field->name), field, member);
            break;
        }
    }
}
