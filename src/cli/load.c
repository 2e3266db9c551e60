#include "cli/load.h"

#include "cluster/slurm.h"
#include "engine/workdir.h"
#include "host/git.h"
#include "host/llvm_source.h"
#include "model/plan_file.h"
#include "model/profile.h"
#include "os/path.h"
#include "os/stored.h"
#include "plan/plan.h"
#include "recipe/easyconfig/easyconfig.h"
#include "recipe/secrets.h"
#include "recipe/values.h"
#include "results/history.h"
#include "steps/test/steps.h"

#include <string.h>

static bool read_recipe(struct recipe *recipe, const char *path, struct diag *diag)
{
    if (!easyconfig_is_named(path))
        return recipe_read_file(recipe, path, diag);
    struct easyconfig easyconfig;
    bool ok = easyconfig_read(&easyconfig, path, diag);
    *recipe = easyconfig.recipe;
    return ok;
}

/* That preset and those commands are for testing a change, which a downloaded release would not
 * have. */
static bool take_enclosing_checkout(struct recipe *recipe, bool for_checkout, struct diag *diag)
{
    bool is_ci = text_equal(recipe_text(recipe, OPT_PRESET), "ci");
    if ((!is_ci && !for_checkout) || recipe_text(recipe, OPT_SOURCE) ||
        recipe_chose(recipe, OPT_LLVM))
        return true;
    for (const char *folder = path_absolute(".", NULL); !text_equal(folder, "/");
         folder = path_parent(folder))
        if (tree_version(folder))
            return recipe_set_flag(recipe, OPT_SOURCE, folder, diag);
    if (!is_ci)
        return true;
    diag_note(diag, NULL,
              "this folder is in no checkout of LLVM, so the preset 'ci' takes the release %s",
              recipe_text(recipe, OPT_LLVM));
    diag_remedy(diag, "to test a change, run llboot in your checkout, or name that with --source");
    return true;
}

/* The plan depends on the version that the commit holds, so this cannot be a step. */
static bool fetch_ref(const struct recipe *recipe, struct diag *diag)
{
    const char *source = recipe_text(recipe, OPT_SOURCE), *ref = recipe_text(recipe, OPT_REF);
    if (!source || !ref || !value_is_url(source) || recipe_switch(recipe, OPT_OFFLINE))
        return true;
    const char *mirror = git_mirror(host_cache(recipe), source);
    return text_equal(git_commit(mirror, git_mirrored(ref)), ref) ||
           git_fetch(mirror, source, ref, diag);
}

struct recipe *load_recipe(const struct arguments *arguments, struct diag *diag)
{
    const char *path = json_text(arguments->own, "recipe");
    if (!path && path_exists(DEFAULT_RECIPE))
        path = DEFAULT_RECIPE;
    struct recipe file = {0}, *recipe = NEW(struct recipe);
    if ((path && !read_recipe(&file, path, diag)) ||
        !recipe_combine(recipe, &file, &arguments->flags, diag) ||
        !take_enclosing_checkout(recipe, arguments->for_checkout, diag))
        return NULL;
    secrets_require(recipe, diag);
    return arguments->downloads && !diag->failed && !fetch_ref(recipe, diag) ? NULL : recipe;
}

bool load_config_of(const struct recipe *recipe, struct config *config, struct diag *diag)
{
    struct host *host = NEW(struct host);
    *host = host_probe(recipe, diag);
    bool ok = config_resolve(config, recipe, host, diag);
    if (config->work)
        config_keep_names(config, stored_peek(path_join(config->work, RECEIPT_FILE), "manifest"));
    const char *profile = config->work ? recipe_text(recipe, OPT_PROFILE) : NULL;
    return (!profile || profile_examine(profile, config_profile_traits(config),
                                        recipe_place(recipe, OPT_PROFILE), diag)) &&
           ok;
}

bool load_config(const struct arguments *arguments, struct config *config, struct diag *diag)
{
    const struct recipe *recipe = load_recipe(arguments, diag);
    return recipe && load_config_of(recipe, config, diag);
}

const char *load_results_path(const char *typed, const char *work, struct diag *diag)
{
    enum { SHORTEST_HASH = 4 };
    if (value_names_file(typed, NULL) || !work)
        return typed;
    const char *commit = NULL;
    struct strings works = STRINGS(work, path_join(work, TRY_FOLDER));
    LIST_EACH (folder, works) {
        const struct plan *plan = workdir_plan(*folder, &(struct diag){0});
        const char *repository = !plan                      ? NULL
                                 : plan->sources.repository ? plan->sources.repository
                                                            : plan->sources.folder;
        commit = commit || !repository ? commit : git_commit(repository, typed);
    }
    const char *path = commit || strlen(typed) >= SHORTEST_HASH
                           ? history_results_of(work, commit ? commit : typed)
                           : NULL;
    if (!path) {
        diag_error(diag, NULL,
                   "%s is no file, and no commit whose suites have run whole and unchanged in %s",
                   typed, work);
        diag_remedy(diag, "`llboot history` lists the runs; `llboot build --ref %s` makes one",
                    typed);
    }
    return path;
}

bool load_baseline(struct criteria *criteria, const char *work, struct diag *diag)
{
    return !criteria->baseline ||
           (criteria->baseline = load_results_path(criteria->baseline, work, diag));
}

struct plan *load_plan(const struct arguments *arguments, struct config *config, struct diag *diag)
{
    if (!load_config(arguments, config, diag))
        return NULL;
    const char *targets = json_text(arguments->own, "target");
    config->ninja_targets = text_split(targets ? targets : "", ", ");
    if (targets && (!config->ninja_targets.count || *targets == '-')) {
        diag_error(diag, "--target", "'%s' is not a Ninja target", targets);
        diag_remedy(diag, "name one, as in --target LLVMSupport");
        return NULL;
    }
    /* What stops before the install takes nothing away. */
    const char *until = json_text(arguments->own, "until");
    config->replace = json_flag(arguments->own, "replace") || targets ||
                      (until && !strings_have(STRINGS("install", "verify"), until));
    struct recipe *recipe = NEW(struct recipe);
    *recipe = *config->recipe;
    config->recipe = recipe;
    if (recipe_text(recipe, OPT_BASELINE))
        recipe->settings[OPT_BASELINE].values =
            STRINGS(load_results_path(recipe_text(recipe, OPT_BASELINE), config->work, diag));
    struct plan *plan = plan_make(config, diag);
    return plan && verdict_check_criteria(plan, recipe_place(config->recipe, OPT_BASELINE), diag)
               ? plan
               : NULL;
}

/* What is wrong with the rest of the recipe matters only to a build. */
static struct config folders_of(const struct arguments *arguments, struct diag *diag)
{
    struct config config = {0};
    struct diag found = {0};
    load_config(arguments, &config, &found);
    if (!config.work)
        diag_append(diag, &found);
    return config;
}

const char *load_work(const struct arguments *arguments, struct diag *diag)
{
    if (recipe_text(&arguments->flags, OPT_WORK))
        return recipe_text(&arguments->flags, OPT_WORK);
    return folders_of(arguments, diag).work;
}

const char *load_store(const struct arguments *arguments, struct diag *diag)
{
    return folders_of(arguments, diag).store;
}

const char *load_operand(const struct arguments *arguments, enum option_id same, struct diag *diag)
{
    const char *folder = path_absolute(arguments->operands.items[0], NULL),
               *flagged = recipe_text(&arguments->flags, same);
    if (flagged && !text_equal(path_real(flagged), path_real(folder))) {
        diag_warning(diag, NULL, "two folders are named: %s is used, and %s is not", folder,
                     flagged);
        diag_remedy(diag, "name only one");
    }
    return folder;
}

const char *load_prefix(const struct arguments *arguments, struct diag *diag)
{
    return arguments->operands.count ? load_operand(arguments, OPT_PREFIX, diag)
                                     : folders_of(arguments, diag).prefix;
}

struct plan *load_stored_plan(const struct arguments *arguments, struct diag *diag)
{
    const char *work = load_work(arguments, diag);
    return work ? workdir_plan(work, diag) : NULL;
}

struct plan *load_plan_file(const char *path, struct diag *diag)
{
    return plan_read(text_equal(path, "-") ? "/dev/stdin" : path, diag);
}

enum exit_code load_claim(const char *work, struct diag *diag)
{
    return slurm_is_idle(work, diag) ? workdir_claim(work, diag) : EXIT_FAILED;
}

const char *load_format(const struct arguments *arguments, struct strings formats,
                        struct diag *diag)
{
    const char *chosen = "";
    LIST_EACH (format, formats) {
        if (!json_get(arguments->own, *format))
            continue;
        if (*chosen) {
            diag_error(diag, NULL, "--%s and --%s exclude each other", chosen, *format);
            return NULL;
        }
        chosen = *format;
    }
    return chosen;
}
