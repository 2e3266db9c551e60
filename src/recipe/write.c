#include "recipe/write.h"

#include "base/json.h"

#include <fnmatch.h>
#include <string.h>

static const char *scalar(const char *text)
{
    if (fnmatch("[[:alnum:]/]*([[:alnum:]/_.+=-])", text, FNM_EXTMATCH) == 0 &&
        !text_equal(text, "null"))
        return text;
    json_object *list = json_new_array(); /* a JSON string is a YAML string */
    json_object_array_add(list, json_object_new_string(text));
    return json_compact(json_at(list, 0));
}

const char *recipe_line(enum option_id id, struct strings values)
{
    enum { LONGEST_LINE = 100 };
    struct strings items = {0};
    LIST_EACH (value, values)
        strings_add(&items, scalar(*value));
    const char *key = options[id].key, *joined = strings_join(items, ", ");
    if (!option_repeats(id) || (items.count == 1 && options[id].kind == KIND_LIMITS))
        return text_format("%s: %s\n", key, joined);
    return strlen(joined) < LONGEST_LINE
               ? text_format("%s: [%s]\n", key, joined)
               : text_format("%s:\n  - %s\n", key, strings_join(items, "\n  - "));
}

const char *recipe_comment(const char *text)
{
    struct strings lines = text_split(text, "\r\n");
    return text_format("# %s\n", strings_join(lines, "\n# "));
}

struct choices recipe_describe(const struct recipe *recipe)
{
    struct choices choices = {0};
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (id == OPT_PRESET || (recipe_chose(recipe, id) && !options[id].local))
            *LIST_ADD(choices) = (struct choice){options[id].key, recipe_list(recipe, id)};
    return choices;
}

const char *recipe_from_description(struct choices choices)
{
    struct buffer text = {0};
    buffer_add(&text, "format: " RECIPE_FORMAT "\n");
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        LIST_EACH (choice, choices)
            if (text_equal(choice->key, options[id].key))
                buffer_add(&text, recipe_line(id, choice->values));
    return text.data;
}
