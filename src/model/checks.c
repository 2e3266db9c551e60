#include "model/checks.h"

#include "os/stored.h"

json_object *checks_new(const char *kind)
{
    json_object *checks = stored_new(kind);
    json_put_array(checks, "checks");
    return checks;
}

void checks_add(json_object *checks, const char *name, const char *result, const char *detail)
{
    json_object *check = json_append_object(json_get(checks, "checks"));
    json_put_text(check, "name", name);
    json_put_text(check, "result", result);
    json_put_text(check, "detail", detail);
}

bool checks_passed(json_object *checks)
{
    JSON_EACH (check, json_get(checks, "checks"))
        if (text_equal(json_text(check, "result"), "failed"))
            return false;
    return true;
}

struct table checks_table(json_object *checks)
{
    struct table table = {.align = "lll"};
    TABLE_ROW(table, "check", "result", "detail");
    JSON_EACH (check, json_get(checks, "checks"))
        TABLE_ROW(table, json_text(check, "name"), json_text(check, "result"),
                  text_replace(json_text(check, "detail"), "\n", "\n    "));
    return table;
}

char *checks_text(json_object *checks, bool markdown)
{
    struct table table = checks_table(checks);
    struct buffer out = {0};
    table_render(&table, markdown, &out);
    return out.data;
}
