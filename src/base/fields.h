/* Structs as JSON, from one table of each struct's fields. A member's name is its key. */
#ifndef LLBOOT_BASE_FIELDS_H
#define LLBOOT_BASE_FIELDS_H

#include "base/json.h"
#include "base/pairs.h"

#include <stddef.h>

enum field_type {
    FIELD_TEXT = 1,
    FIELD_INT,
    FIELD_SECONDS,
    FIELD_FLAG,
    FIELD_STRINGS,
    FIELD_PAIRS,
    FIELD_STRUCT,
    FIELD_LIST, /* a LIST_OF structs */
};

/* A table of these ends with {0}. */
struct field {
    const char *name;
    enum field_type type;
    size_t offset;
    const struct field *fields; /* of a struct, or of a list's items */
    size_t item_size;
};

/* clang-format off */
#define FIELD(owner, member)                                                                       \
    {#member,                                                                                      \
     _Generic(((struct owner *)0)->member, const char *: FIELD_TEXT, long long: FIELD_INT,         \
              double: FIELD_SECONDS, bool: FIELD_FLAG, struct strings: FIELD_STRINGS,              \
              struct pairs: FIELD_PAIRS),                                                          \
     offsetof(struct owner, member)}
#define STRUCT_FIELD(owner, member, fields)                                                        \
    {#member, FIELD_STRUCT, offsetof(struct owner, member), fields}
#define LIST_FIELD(owner, member, fields)                                                          \
    {#member, FIELD_LIST, offsetof(struct owner, member), fields,                                  \
     sizeof(__typeof__(*((struct owner *)0)->member.items))}
/* clang-format on */

/* Adds the members of `value` to `object`, and returns that. */
json_object *fields_write(json_object *object, const struct field *fields, const void *value);
/* Members that `object` lacks become zero. */
void fields_read(json_object *object, const struct field *fields, void *value);

#endif
