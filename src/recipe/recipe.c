#include "recipe/recipe.h"

#include "base/data.h"
#include "base/units.h"
#include "os/file.h"
#include "os/path.h"
#include "recipe/values.h"

#include <stdlib.h>

#define MAX_RECIPE_BYTES MIB

bool recipe_set_flag(struct recipe *recipe, enum option_id id, const char *text, struct diag *diag)
{
    struct setting *setting = &recipe->settings[id];
    setting->place = option_flag(id);
    if (!option_repeats(id))
        setting->values = (struct strings){0};
    return value_read(id, (struct typed_value){text, setting->place, NULL}, &setting->values, diag);
}

static bool given_twice(const struct node *entry, const char *first_place, struct diag *diag)
{
    diag_error(diag, entry->place, "%s is given twice; the first is at %s", entry->key,
               first_place);
    return diag_remedy(diag, "keep one of them");
}

static void read_setting(enum option_id id, const struct node *entry, const char *folder,
                         struct setting *setting, struct diag *diag)
{
    enum option_kind kind = options[id].kind;
    bool takes_map = kind == KIND_LIMITS || kind == KIND_VARIABLES;
    if (entry->kind == NODE_SCALAR) {
        if (entry->text || !option_repeats(id))
            value_read(id,
                       (struct typed_value){entry->text ? entry->text : "", entry->place, folder},
                       &setting->values, diag);
        return;
    }
    if (!option_repeats(id) || (entry->kind == NODE_MAP && !takes_map)) {
        diag_error(diag, entry->place, "%s takes %s", entry->key,
                   option_repeats(id) ? "a list, with no keys in it" : "a single value");
        diag_remedy(
            diag,
            "check the indentation of the lines below it, and quote a value that has a colon");
        return;
    }
    LIST_EACH (item, entry->children) {
        const char *text = item->text ? item->text : "";
        const struct node *first = item->key ? node_get(entry, item->key) : item;
        if (item->kind != NODE_SCALAR) {
            diag_error(diag, item->place, "%s takes plain values", entry->key);
            diag_remedy(diag, "remove the nesting, or put the value in quotes");
        } else if (first != item) {
            given_twice(item, first->place, diag);
        } else {
            text = item->key ? text_format("%s=%s", item->key, text) : text;
            value_read(id, (struct typed_value){text, item->place, folder}, &setting->values, diag);
        }
    }
}

static void read_map(struct recipe *recipe, const struct node *map, const char *folder,
                     struct diag *diag)
{
    LIST_EACH (entry, map->children) {
        enum option_id id = option_find(entry->key);
        if (text_equal(text_lower(entry->key), "format")) {
            if (!text_equal(entry->text, RECIPE_FORMAT)) {
                diag_error(diag, entry->place,
                           "this llboot reads recipes of format " RECIPE_FORMAT);
                diag_remedy(diag, "use the newer llboot that this recipe was written for");
            }
        } else if (id == OPTION_COUNT) {
            diag_error(diag, entry->place, "unknown key '%s'", entry->key);
            diag_suggest(diag, entry->key, option_keys());
        } else if (recipe->settings[id].place) {
            given_twice(entry, recipe->settings[id].place, diag);
        } else {
            recipe->settings[id].place = entry->place;
            read_setting(id, entry, folder, &recipe->settings[id], diag);
        }
    }
}

bool recipe_read_file(struct recipe *recipe, const char *path, struct diag *diag)
{
    if (file_size(path) > MAX_RECIPE_BYTES) {
        diag_error(diag, path, "this file is larger than %s, which no recipe is",
                   size_text(MAX_RECIPE_BYTES));
        return diag_remedy(diag, "check the name after --recipe");
    }
    size_t length;
    const char *bytes = file_read(path, &length);
    if (!bytes)
        return diag_errno(diag, "read the recipe", path);
    const struct node *root = node_parse(path, bytes, length, diag);
    if (!root)
        return false;
    if (root->kind != NODE_MAP) {
        diag_error(diag, root->place, "a recipe is made of 'key: value' lines, and this is %s",
                   root->kind == NODE_LIST ? "a list" : "plain text");
        return diag_remedy(diag,
                           "write, for example, 'preset: core', with a space after the colon");
    }
    read_map(recipe, root, path_parent(path), diag);
    return !diag->failed;
}

/* Limits, variables and lists of +NAME add to the layer below; all else replaces it. */
static bool adds_to_lower(enum option_id id, struct strings values)
{
    if (options[id].kind == KIND_LIMITS || options[id].kind == KIND_VARIABLES)
        return true;
    LIST_EACH (value, values)
        if (**value != '+')
            return false;
    return options[id].kind == KIND_WORDS && values.count;
}

static void lay_over(struct recipe *result, const struct recipe *layer, bool from_preset)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct setting *upper = &layer->settings[id];
        if (!upper->place)
            continue;
        struct setting merged = {.place = from_preset ? "preset" : upper->place,
                                 .from_preset = from_preset};
        if (adds_to_lower(id, upper->values))
            strings_add_all(&merged.values, result->settings[id].values);
        LIST_EACH (value, upper->values)
            strings_add(&merged.values,
                        *value + (options[id].kind == KIND_WORDS && **value == '+'));
        result->settings[id] = merged;
    }
}

static void lay_preset(struct recipe *result, const struct node *preset, struct diag *diag)
{
    struct recipe layer = {0};
    read_map(&layer, preset, NULL, diag);
    lay_over(result, &layer, true);
}

bool recipe_combine(struct recipe *result, const struct recipe *file, const struct recipe *flags,
                    struct diag *diag)
{
    const struct recipe *chooser = recipe_text(flags, OPT_PRESET) ? flags : file;
    const char *typed = recipe_text(chooser, OPT_PRESET);
    const char *name = typed ? text_replace(text_lower(typed), "_", "-") : "default";
    const struct node *presets = data_yaml("stages/presets.yaml");
    struct strings names = node_keys(presets);
    names = strings_from(names.items + 1); /* the first is the base */
    if (!strings_have(names, name)) {
        diag_error(diag, recipe_place(chooser, OPT_PRESET), "there is no preset '%s'", typed);
        diag_suggest(diag, name, names);
        return false;
    }
    *result = (struct recipe){0};
    lay_preset(result, node_get(presets, "base"), diag);
    lay_preset(result, node_get(presets, name), diag);
    lay_over(result, file, false);
    lay_over(result, flags, false);
    result->settings[OPT_PRESET].values = STRINGS(name);
    return !diag->failed;
}

struct strings recipe_list(const struct recipe *recipe, enum option_id id)
{
    return recipe->settings[id].values;
}

const char *recipe_text(const struct recipe *recipe, enum option_id id)
{
    struct strings values = recipe_list(recipe, id);
    return values.count ? values.items[0] : NULL;
}

long long recipe_number(const struct recipe *recipe, enum option_id id)
{
    const char *text = recipe_text(recipe, id);
    return text ? strtoll(text, NULL, 10) : 0;
}

bool recipe_switch(const struct recipe *recipe, enum option_id id)
{
    return recipe_text(recipe, id) && !text_equal(recipe_text(recipe, id), "false");
}

const char *recipe_place(const struct recipe *recipe, enum option_id id)
{
    return recipe->settings[id].place;
}

bool recipe_chose(const struct recipe *recipe, enum option_id id)
{
    return recipe->settings[id].place && !recipe->settings[id].from_preset;
}
