#include "model/plan_format_1.h"

#include "os/path.h"

#include <string.h>

/* Its id told what a step was: KIND, STAGE.KIND or test.COMPONENT. */
static void migrate_step(json_object *step)
{
    const char *id = json_text(step, "id"), *dot = id ? strchr(id, '.') : NULL,
               *first = dot ? text_slice(id, (size_t)(dot - id)) : id;
    if (!dot || text_equal(first, "test")) {
        json_put_text(step, "kind", first);
        json_put_text(step, "component", dot ? dot + 1 : NULL);
        return;
    }
    json_put_text(step, "stage", first);
    json_put_text(step, "kind",
                  strings_have(STRINGS("clang", "libcxx"), dot + 1) ? "target" : dot + 1);
}

static void name_stage(json_object *stage)
{
    if (json_text(stage, "folder"))
        json_put_text(stage, "name", path_name(json_text(stage, "folder")));
}

void plan_migrate_format_1(json_object *plan)
{
    json_put_bool(plan, "from_format_1", true);
    JSON_EACH (step, json_get(plan, "steps"))
        migrate_step(step);
    JSON_EACH (stage, json_get(plan, "stages"))
        name_stage(stage);
    name_stage(json_get(plan, "instrumented_stage"));
    if (json_get(plan, "instrumented_stage"))
        json_put_bool(json_get(plan, "instrumented_stage"), "instrumented", true);
    json_put(plan, "criteria", json_get(plan, "policy"));
    json_put_text(
        plan, "ninja",
        json_text(json_get(json_last(json_get(plan, "stages")), "cmake"), "CMAKE_MAKE_PROGRAM"));
    const char *list = json_text(json_get(plan, "criteria"), "shipped_known");
    if (list)
        json_put_text(json_get(plan, "criteria"), "shipped_known",
                      text_replace(text_replace(list, "known/", "llvm/"), ".txt", "/known.txt"));
}
