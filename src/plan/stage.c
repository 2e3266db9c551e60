#include "plan/stage.h"

#include "base/data.h"
#include "os/path.h"

#include <string.h>

const char *stage_folder(const struct config *config, int number)
{
    return text_format("%s/stage%d", config->work, number);
}

static struct facts facts_of(const struct config *config, const struct stage *stage)
{
    const struct {
        const char *word;
        bool holds;
    } words[] = {
        {config->host->machine, true},
        {"monorepo", config->monorepo},
        {"final", stage->final},
        {"first", stage->number == 1},
        {"batch", stage->batch},
        {"pch", stage->pch},
        {"runtimes", stage->runtimes.count > 0},
        {"gcc-runpath", config->host->gcc_libraries != NULL},
        {"device", config_device_architectures(config).count > 0},
    };
    struct facts facts = {.llvm = config->llvm};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (words[i].holds)
            strings_add(&facts.words, words[i].word);
    strings_add_all(&facts.words, stage->final ? config->components : stage->projects);
    return facts;
}

static const char *on_or_off(bool value)
{
    return value ? "ON" : "OFF";
}

static json_object *placeholders_of(const struct config *config, const struct stage *stage)
{
    json_object *values = json_new();
    struct strings plugins = STRINGS("host");
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        bool built = strings_have(config->targets, vendors[vendor].backend);
        json_put_text(values, text_format("%s_plugin", vendors[vendor].plugin), on_or_off(built));
        if (built)
            strings_add(&plugins, vendors[vendor].plugin);
    }
    json_put_text(values, "plugins", strings_join(plugins, ";"));
    json_put_text(values, "cc", stage->cc);
    json_put_text(values, "cxx", stage->cxx);
    json_put_text(values, "ninja", config->host->ninja.path);
    json_put_text(values, "python", config->host->python.path);
    json_put_text(values, "gcc_libraries", config->host->gcc_libraries);
    json_put_text(values, "llvm_root", config->host->clang_root);
    json_put_text(values, "hook", path_join(config->work, HOOK_PATH));
    json_put_text(values, "prefix", config->prefix);
    json_put_text(values, "folder", stage->folder);
    json_put_text(values, "previous", stage_folder(config, stage->number - 1));
    json_put_text(values, "triple", config->triple);
    json_put_text(values, "projects", strings_join(stage->projects, ";"));
    json_put_text(values, "runtimes", strings_join(stage->runtimes, ";"));
    json_put_text(values, "targets",
                  stage->final ? strings_join(config->targets, ";") : config->backend);
    json_put_text(values, "offload", on_or_off(config_has(config, "offload")));
    json_put_text(values, "device_architectures",
                  strings_join(config_device_architectures(config), ";"));
    return values;
}

/* In one pass, so that a value is never searched for placeholders itself. */
static const char *expand(const char *text, json_object *values)
{
    struct buffer result = {0};
    for (const char *start; (start = strstr(text, "${")); text = strchr(start, '}') + 1) {
        const char *value = json_text(values, text_slice(start + 2, strcspn(start + 2, "}")));
        buffer_format(&result, "%.*s%s", (int)(start - text), text, value ? value : "");
    }
    buffer_add(&result, text);
    return result.data;
}

static void add_users_variables(const struct config *config, struct stage *stage)
{
    struct strings variables = recipe_list(config->recipe, OPT_CMAKE);
    LIST_EACH (variable, variables) {
        const char *rest = text_after(*variable, "all.");
        if (!rest && text_starts(*variable, "stage") &&
            memchr(*variable, '.', strcspn(*variable, "=")))
            rest = text_after(*variable, text_format("stage%d.", stage->number));
        else if (!rest && stage->final)
            rest = *variable;
        if (rest) /* NAME:TYPE=VALUE names the same variable as NAME=VALUE */
            json_put_text(stage->cmake, text_slice(rest, strcspn(rest, ":=")),
                          strchr(rest, '=') + 1);
    }
}

struct stage stage_plan(const struct config *config, int number)
{
    const char *batch = recipe_text(config->recipe, OPT_BATCH),
               *previous = stage_folder(config, number - 1);
    bool final = number == config->stages, first = number == 1;
    struct stage stage = {
        .number = number,
        .final = final,
        .batch = config->monorepo &&
                 (text_equal(batch, "all") || (text_equal(batch, "early") && !final)),
        .pch = config->monorepo && recipe_switch(config->recipe, OPT_PCH) &&
               (!first || config->host->is_clang),
        .folder = stage_folder(config, number),
        .cc = first ? config->host->cc.path : path_join(previous, "bin/clang"),
        .cxx = first ? config->host->cxx.path : path_join(previous, "bin/clang++"),
        .projects = final ? config->projects : STRINGS("clang", "lld"),
        .runtimes = final ? config->runtimes : (struct strings){0},
        .cmake = json_new(),
    };
    struct facts facts = facts_of(config, &stage);
    json_object *values = placeholders_of(config, &stage);
    LIST_EACH (rule, data_yaml("stages/cmake.yaml")->children)
        if (facts_hold(&facts, node_words(rule, "when")))
            LIST_EACH (variable, node_get(rule, "set")->children)
                json_put_text(stage.cmake, variable->key, expand(variable->text, values));
    add_users_variables(config, &stage);
    return stage;
}
