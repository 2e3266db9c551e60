#include "recipe/secrets.h"

#include "os/path.h"
#include "recipe/values.h"

#include <string.h>

#define HIDDEN "***"

const char *text_without_passwords(const char *text)
{
    struct buffer out = {0};
    for (const char *mark; (mark = strstr(text, "://"));) {
        const char *host = mark + strlen("://"), *at = memrchr(host, '@', strcspn(host, "/ \"\n"));
        buffer_add_bytes(&out, text, (size_t)(host - text));
        buffer_add(&out, at ? HIDDEN : "");
        text = at ? at : host;
    }
    buffer_add(&out, text);
    return out.data;
}

const char *url_without_secrets(const char *url)
{
    const char *plain = text_without_passwords(url), *query = strchr(plain, '?');
    return query && value_is_url(url) ? text_format("%.*s?" HIDDEN, (int)(query - plain), plain)
                                      : plain;
}

const char *url_file_name(const char *url)
{
    return path_name(text_slice(url, strcspn(url, "?#")));
}

static const char *name_of(const char *variable)
{
    return text_slice(variable, strcspn(variable, "="));
}

json_object *manifest_without_secrets(json_object *manifest)
{
    json_object *copy = json_parse(text_without_passwords(json_compact(manifest))),
                *recipe = json_get(copy, "recipe"), *source = json_get(copy, "source");
    struct strings variables = json_strings(recipe, options[OPT_ENV].key), names = {0},
                   urls = json_strings(recipe, options[OPT_SOURCE].key);
    LIST_EACH (variable, variables)
        strings_add_once(&names, name_of(*variable));
    if (names.count)
        json_put_strings(recipe, options[OPT_ENV].key, names);
    if (urls.count)
        json_put_strings(recipe, options[OPT_SOURCE].key,
                         STRINGS(url_without_secrets(urls.items[0])));
    if (json_text(source, "archive"))
        json_put_text(source, "archive", url_file_name(json_text(source, "archive")));
    return copy;
}

static bool lacks_secret(enum option_id id, const char *value)
{
    return (id == OPT_ENV && !strchr(value, '=')) || strstr(value, "://" HIDDEN "@") ||
           (id == OPT_SOURCE && text_ends(value, "?" HIDDEN));
}

static bool is_given(enum option_id id, struct strings values, const char *name)
{
    LIST_EACH (value, values)
        if (!lacks_secret(id, *value) && text_equal(name_of(*value), name))
            return true;
    return false;
}

bool secrets_require(struct recipe *recipe, struct diag *diag)
{
    static const enum option_id ids[] = {OPT_SOURCE, OPT_CMAKE, OPT_ENV};
    bool ok = true;
    for (const enum option_id *id = ids; id < ids + COUNT_OF(ids); id++) {
        struct strings values = recipe_list(recipe, *id), whole = {0};
        LIST_EACH (value, values) {
            const char *name = *id == OPT_SOURCE ? "source" : name_of(*value);
            if (!lacks_secret(*id, *value)) {
                strings_add(&whole, *value);
            } else if (!is_given(*id, values, name)) {
                ok = diag_error(diag, recipe_place(recipe, *id),
                                "%s lacks its %s, which an install never records", name,
                                strchr(*value, ':') ? "password" : "value");
                diag_remedy(diag, "give it with %s %s", option_flag(*id),
                            *id == OPT_SOURCE ? "URL" : text_format("%s=VALUE", name));
            }
        }
        recipe->settings[*id].values = whole;
    }
    return ok;
}
