/* The commands that write a recipe. */
#include "cli/commands.h"

#include "base/units.h"
#include "cli/load.h"
#include "doctor/doctor.h"
#include "os/file.h"
#include "os/path.h"
#include "recipe/easyconfig/easyconfig.h"
#include "recipe/write.h"

static enum exit_code deliver(const char *recipe, const char *path, struct diag *diag)
{
    if (text_equal(path, "-")) {
        fputs(recipe, stdout);
        return EXIT_OK;
    }
    const char *whole = path_absolute(path, NULL);
    if (path_exists(whole) || file_link_target(whole)) {
        diag_error(diag, NULL, "%s is already there", path);
        diag_remedy(diag, "remove it, or give --output another name; - prints the recipe");
        return EXIT_BAD_INPUT;
    }
    if (!file_write(whole, recipe, diag))
        return EXIT_FAILED;
    printf("wrote %s\n", path);
    return EXIT_OK;
}

enum exit_code command_import(const struct arguments *arguments, struct diag *diag)
{
    const char *path = arguments->operands.items[0], *output = json_text(arguments->own, "output");
    struct easyconfig easyconfig;
    return easyconfig_read(&easyconfig, path, diag)
               ? deliver(easyconfig_as_recipe(&easyconfig, path), output ? output : "-", diag)
               : EXIT_BAD_INPUT;
}

static struct strings list_of(const char *text)
{
    return text ? STRINGS(text) : (struct strings){0};
}

/* What the flags say, or what was found on this machine; empty for the rest. */
static struct strings settled(const struct config *config, enum option_id id)
{
    if ((recipe_chose(config->recipe, id) && id != OPT_LLVM) || id == OPT_PRESET)
        return recipe_list(config->recipe, id);
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        if (text_equal(options[id].key, vendors[vendor].key))
            return config->gpus[vendor].count ? config->gpus[vendor] : STRINGS("none");
        if (id == (vendor == VENDOR_NVIDIA ? OPT_CUDA_PATH : OPT_ROCM_PATH))
            return list_of(config->toolkits[vendor]);
    }
    return list_of(id == OPT_LLVM         ? config->llvm
                   : id == OPT_PREFIX     ? config->prefix
                   : id == OPT_HOST_CC    ? config->host->cc.path
                   : id == OPT_GCC_MODULE ? config->host->gcc_module
                                          : NULL);
}

static const char *recipe_for_this_machine(const struct config *config)
{
    struct buffer text = {0}, others = {0};
    buffer_format(&text,
                  "# `llboot plan` shows what this builds, and `llboot build` builds it.\n"
                  "# This machine has room for %ld job%s in %s.\nformat: " RECIPE_FORMAT "\n",
                  config->jobs, plural((size_t)config->jobs), size_text(config->memory));
    const char *better = doctor_better_work(config);
    if (better)
        buffer_format(&text,
                      "\n# The cache is on a small disk or on a network. This local disk has room "
                      "for the build:\n%s",
                      recipe_comment(recipe_line(OPT_WORK, STRINGS(better))));
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        struct strings values = settled(config, id), preset = recipe_list(config->recipe, id);
        if (values.count)
            buffer_format(&text, "\n# %s\n%s", options[id].help, recipe_line(id, values));
        else if (preset.count)
            buffer_format(&others, "\n# %s\n%s", options[id].help,
                          recipe_comment(recipe_line(id, preset)));
        else
            buffer_format(&others, "\n# %s\n# %s: %s\n", options[id].help, options[id].key,
                          options[id].argument ? options[id].argument : "false");
    }
    buffer_format(&text, "\n# The other keys:\n%s", buffer_text(&others));
    return text.data;
}

enum exit_code command_init(const struct arguments *arguments, struct diag *diag)
{
    const char *output = json_text(arguments->own, "output");
    struct config config;
    return load_config(arguments, &config, diag)
               ? deliver(recipe_for_this_machine(&config), output ? output : DEFAULT_RECIPE, diag)
               : EXIT_BAD_INPUT;
}
