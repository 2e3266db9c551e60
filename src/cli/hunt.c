/* `llboot try` and `llboot bisect`. */
#include "cli/commands.h"

#include "base/table.h"
#include "cli/load.h"
#include "doctor/doctor.h"
#include "engine/busy.h"
#include "engine/workdir.h"
#include "host/git.h"
#include "hunt/bisect.h"
#include "hunt/setup.h"
#include "hunt/try.h"
#include "os/path.h"
#include "os/supervise.h"
#include "plan/plan.h"
#include "report/progress.h"
#include "report/try.h"
#include "results/history.h"
#include "steps/source/patch_names.h"

#include <stdlib.h>
#include <string.h>

static const char *repository_of(const struct config *config)
{
    const struct sources *sources = &config->sources;
    return sources->repository ? sources->repository : sources->head ? sources->folder : NULL;
}

static const char *commit_named(const struct config *config, const char *typed, struct diag *diag)
{
    const char *repository = repository_of(config),
               *commit = repository ? git_commit(repository, typed) : NULL;
    if (!repository) {
        diag_error(diag, NULL, "'%s' needs a git checkout of LLVM, and the source is none", typed);
        diag_remedy(diag, "run llboot in your checkout, or name it with --source");
    } else if (!commit) {
        diag_error(diag, NULL, "git finds no commit '%s' in %s", typed, repository);
        diag_remedy(diag, "check it with `git rev-parse` there");
    }
    return commit;
}

/* `paths` say which projects and back ends are needed. */
static enum exit_code open_workbench(struct workbench *bench, const struct config *config,
                                     struct strings paths, struct diag *diag)
{
    *bench = (struct workbench){.home = config->work,
                                .listen = progress_open,
                                .stop_listening = progress_close,
                                .diag = diag};
    enum exit_code code = workdir_mark(config->work, diag);
    code = code == EXIT_OK ? workdir_claim(path_join(config->work, TRY_FOLDER), diag) : code;
    if (code != EXIT_OK)
        return code;
    struct diag found = {0};
    struct recipe *recipe = workbench_recipe(config, paths, diag);
    if (!recipe)
        return EXIT_BAD_INPUT;
    bool same_host =
        text_equal(recipe_text(recipe, OPT_HOST_CC), recipe_text(config->recipe, OPT_HOST_CC)) &&
        !config->build_sysroot;
    bool ok = same_host ? config_resolve(&bench->config, recipe, config->host, &found)
                        : load_config_of(recipe, &bench->config, &found);
    bench->config.incremental = true;
    const struct plan *plan = ok ? plan_make(&bench->config, &found) : NULL;
    if (plan && !path_exists(plan_last_stage(plan)->folder))
        doctor_examine(&bench->config, plan, &found);
    if (found.failed) {
        diag_append(diag, &found);
        return plan ? EXIT_CHECK_FAILED : EXIT_BAD_INPUT;
    }
    diag_print(diag, stderr);
    supervise_catch_signals();
    return EXIT_OK;
}

/* Their level is not known yet, so a name counts from the first part that is a folder of LLVM's. */
static void add_patched_files(const struct config *config, struct strings *files)
{
    LIST_EACH (patch, config->host->patches) {
        struct strings names = patch_names(patch->text);
        LIST_EACH (name, names) {
            const char *path = *name;
            while (path && !component_of_test(path))
                path = patch_strip(path, 1);
            strings_add_once(files, path                    ? path
                                    : patch_strip(*name, 1) ? patch_strip(*name, 1)
                                                            : *name);
        }
    }
}

/* With patches and no BASE, the change is those alone. */
static bool find_change(const struct arguments *arguments, const struct config *config,
                        const char **base, struct strings *files, struct diag *diag)
{
    const char *repository = repository_of(config), *tip = config->sources.commit;
    add_patched_files(config, files);
    if (!arguments->operands.count && config->host->patches.count)
        return true;
    const char *fork =
        repository ? git_ask(repository, STRINGS("merge-base", tip ? tip : "HEAD", "@{upstream}"))
                   : NULL;
    if (!arguments->operands.count && !fork) {
        diag_error(diag, NULL, "%s, so nothing says what the change is",
                   repository ? "this branch has no upstream branch"
                              : "the source is no git checkout, and there are no patches");
        return diag_remedy(
            diag,
            "name the commit that it starts from, as in `llboot try main`, or give --patches");
    }
    *base =
        arguments->operands.count ? commit_named(config, arguments->operands.items[0], diag) : fork;
    return *base && (git_changes(repository, *base, tip, files) ||
                     diag_error(diag, NULL, "git cannot compare %s with %.12s", repository, *base));
}

static enum exit_code deliver(const struct arguments *arguments, const struct workbench *bench,
                              const struct attempt *attempt, struct diag *diag)
{
    const char *format = load_format(arguments, STRINGS("json", "markdown"), diag),
               *junit = json_text(arguments->own, "junit");
    struct run run = {.command = "try",
                      .verdict = attempt_verdict(attempt),
                      .partial = true,
                      .new_failures = attempt->new_failures};
    if ((attempt->results.about && !history_add(bench->home, run, &attempt->results, diag)) ||
        (junit && !attempt_write_junit(attempt, path_absolute(junit, NULL), diag)))
        return EXIT_FAILED;
    if (text_equal(getenv("GITHUB_ACTIONS"), "true"))
        fputs(attempt_annotations(attempt), stderr);
    fputs(text_equal(format, "json") ? json_pretty(attempt_json(attempt))
                                     : attempt_text(attempt, *format),
          stdout);
    return text_equal(attempt_verdict(attempt), "pass") ? EXIT_OK : EXIT_CHECK_FAILED;
}

enum exit_code command_try(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    struct workbench bench;
    struct attempt attempt = {0};
    const char *base = NULL;
    if (!load_format(arguments, STRINGS("json", "markdown"), diag) ||
        !load_config(arguments, &config, diag) ||
        !find_change(arguments, &config, &base, &attempt.changed, diag))
        return EXIT_BAD_INPUT;
    enum exit_code code = open_workbench(&bench, &config, attempt.changed, diag);
    if (code != EXIT_OK)
        return code;
    attempt.base = workbench_sources(&bench, base, 0);
    attempt.components = components_reached(&bench.config, attempt.changed);
    bool tried = try_change(&bench, &attempt);
    busy_end(bench.config.work);
    if (tried)
        return deliver(arguments, &bench, &attempt, diag);
    if (!workbench_must_stop(&bench)) {
        diag_error(diag, NULL, "the change does not build:\n%s",
                   bench.failure ? bench.failure : "");
        if (json_flag(arguments->own, "markdown"))
            printf("## Verdict: the change does not build\n\n%s",
                   markdown_block(bench.failure ? bench.failure : ""));
    }
    return EXIT_FAILED;
}

/* A path becomes one from the root of the source. */
static bool find_tests(const struct arguments *arguments, const struct config *config,
                       struct bisection *bisection, struct diag *diag)
{
    const char *script = json_text(arguments->own, "run"),
               *root = config->sources.folder ? path_real(config->sources.folder) : NULL;
    struct strings typed = json_strings(arguments->own, "test");
    bisection->script = script ? path_absolute(script, NULL) : NULL;
    if (script && !path_is_program(bisection->script)) {
        diag_error(diag, "--run", "%s is not a program", bisection->script);
        return diag_remedy(diag, "name a script, and run `chmod +x` on it");
    }
    struct runs runs = history_read(config->work);
    if (!script && !typed.count && runs.count)
        typed = runs.items[runs.count - 1].new_failures;
    LIST_EACH (test, typed) {
        const char *real = path_real(*test), *below = real && root ? path_below(real, root) : NULL;
        strings_add(&bisection->tests, below ? below : *test);
    }
    if (script || typed.count)
        return true;
    diag_error(diag, NULL, "no test is named, and the last run in %s has no new failure",
               config->work);
    return diag_remedy(diag, "name one with --test, or a script with --run");
}

static bool find_ends(const struct arguments *arguments, const struct config *config,
                      struct bisection *bisection, struct diag *diag)
{
    if (arguments->operands.count == 2) {
        bisection->repository = repository_of(config);
        return (bisection->good = commit_named(config, arguments->operands.items[0], diag)) &&
               (bisection->bad = commit_named(config, arguments->operands.items[1], diag));
    }
    if (!arguments->operands.count && config->host->patches.count)
        return true;
    diag_error(diag, NULL, "`llboot bisect` needs two commits, or --patches");
    return diag_remedy(diag, "name the good one first, as in `llboot bisect llvmorg-22-init HEAD`");
}

static void print_bisection(const struct bisection *bisection, bool as_json)
{
    struct strings candidates = bisection->candidates;
    json_object *result = json_new();
    json_put_text(result, "first_bad", candidates.count == 1 ? candidates.items[0] : NULL);
    json_put_strings(result, "candidates", candidates);
    json_put_strings(result, "unbuildable", bisection->unbuildable);
    json_put_int(result, "builds", (long long)bisection->builds);
    if (as_json) {
        fputs(json_pretty(result), stdout);
        return;
    }
    const char *kind = bisection->repository ? "commit" : "patch";
    if (candidates.count == 1)
        printf("The first bad %s, after %zu builds:\n", kind, bisection->builds);
    else
        printf("The first bad %s is one of these. They cannot be told apart, since all but the "
               "last do not build:\n",
               kind);
    LIST_EACH (id, candidates) {
        const char *subject =
            bisection->repository
                ? git_ask(bisection->repository,
                          STRINGS("show", "-s", "--no-show-signature", "--format=%s", *id))
                : NULL;
        printf("  %s %s\n", *id, subject ? subject : "");
    }
}

enum exit_code command_bisect(const struct arguments *arguments, struct diag *diag)
{
    struct config config;
    struct workbench bench;
    struct bisection bisection = {0};
    if (!load_format(arguments, STRINGS("test", "run"), diag) ||
        !load_config(arguments, &config, diag) ||
        !find_ends(arguments, &config, &bisection, diag) ||
        !find_tests(arguments, &config, &bisection, diag))
        return EXIT_BAD_INPUT;
    enum exit_code code = open_workbench(
        &bench, &config, bisection.script ? STRINGS("clang/") : bisection.tests, diag);
    if (code != EXIT_OK)
        return code;
    LIST_EACH (test, bisection.tests) {
        const char *own = component_of_test(*test);
        struct strings owners =
            strings_have(bench.config.tests, own ? own : "") ? STRINGS(own) : bench.config.tests;
        LIST_EACH (owner, owners)
            strings_add_once(&bisection.components, *owner);
    }
    code = bisect(&bench, &bisection);
    busy_end(bench.config.work);
    if (code != EXIT_OK)
        return code;
    print_bisection(&bisection, json_flag(arguments->own, "json"));
    return bisection.candidates.count == 1 ? EXIT_OK : EXIT_CHECK_FAILED;
}
