/* The commands on an installed toolchain. */
#include "cli/commands.h"

#include "cli/load.h"
#include "model/checks.h"
#include "os/pack.h"
#include "os/path.h"
#include "os/stored.h"
#include "plan/plan.h"
#include "results/policy.h"
#include "results/verdict.h"
#include "results/write.h"
#include "steps/install/package.h"
#include "steps/prefix/prefix.h"
#include "steps/prefix/previous.h"
#include "steps/verify/verify.h"

static const char *path_flag(const struct arguments *arguments, const char *name)
{
    const char *typed = json_text(arguments->own, name);
    return typed ? path_absolute(typed, NULL) : NULL;
}

static bool can_be_written(const char *archive, struct diag *diag)
{
    return pack_stem(archive, diag) &&
           (path_is_folder(path_parent(archive)) ||
            diag_error(diag, NULL, "there is no folder %s to write %s in", path_parent(archive),
                       path_name(archive)));
}

static bool can_verify(const char *prefix, struct verify_extras extras, bool replace,
                       struct diag *diag)
{
    if (!path_is_folder(prefix)) {
        diag_error(diag, NULL, "%s is not a folder", prefix);
        diag_remedy(diag, "name the folder that holds the toolchain's bin/");
    }
    if (extras.project && !path_exists(path_join(extras.project, "CMakeLists.txt"))) {
        diag_error(diag, "--with", "%s has no CMakeLists.txt", extras.project);
        diag_remedy(diag, "name the top folder of a CMake project");
    }
    if (extras.suite && !path_is_folder(extras.suite)) {
        diag_error(diag, "--suite", "%s is not a folder", extras.suite);
        diag_remedy(diag, "name the folder that holds the suite's programs");
    }
    if (extras.bundle && !replace)
        pack_name_is_free(extras.bundle, diag);
    return (!extras.bundle || can_be_written(extras.bundle, diag)) && !diag->failed;
}

/* The suite's programs and the table's cells, as tests. */
static bool write_results(const char *path, const struct verification *found, struct diag *diag)
{
    struct results results = {.facts = {found->suite.facts.llvm, known_facts_here()},
                              .about = json_new()};
    LIST_EACH (test, found->suite.tests)
        *LIST_ADD(results.tests) = *test;
    LIST_EACH (cell, found->table.cells) {
        bool failed = text_equal(cell->result, "failed");
        results_add(&results, text_format("table :: %s", cell_name(cell)),
                    failed                            ? LIT_FAIL
                    : text_equal(cell->result, "ran") ? LIT_PASS
                                                      : LIT_UNSUPPORTED)
            ->output = failed ? cell->detail : NULL;
    }
    json_put(results.about, "offload", json_get(found->checks, "offload"));
    if (!path_exists(path) || json_get(stored_peek(path, "results"), "offload"))
        return results_write(path, &results, diag);
    diag_error(diag, "--results", "%s is there already, and is not from `llboot verify`", path);
    return diag_remedy(diag, "name another file");
}

static enum exit_code record(const char *prefix, const char *path, struct diag *diag)
{
    json_object *stored = stored_read(path, "results", diag);
    struct offload_table table = prefix_table(prefix),
                         more = table_from_json(json_get(stored, "offload"));
    if (stored && (!table.cells.count || !text_equal(table.toolchain, more.toolchain)))
        diag_error(diag, "--record",
                   "%s is not from the programs of the toolchain that %s holds now", path, prefix);
    if (diag->failed) {
        diag_remedy(
            diag, "make a bundle of this install, and name the results.json that its `run` writes");
        return EXIT_BAD_INPUT;
    }
    table_merge(&table, &more);
    fputs(table_text(&table, false), stdout);
    return prefix_write_table(prefix, &table, diag) ? EXIT_OK : EXIT_FAILED;
}

enum exit_code command_verify(const struct arguments *arguments, struct diag *diag)
{
    enum { SECONDS_FOR_A_PROGRAM = 60 };
    const struct recipe *flags = &arguments->flags;
    const char *prefix = path_absolute(arguments->operands.items[0], NULL),
               *results = path_flag(arguments, "results");
    struct verify_extras extras = {
        path_flag(arguments, "with"), path_flag(arguments, "suite"), path_flag(arguments, "bundle"),
        .time_limit = recipe_place(flags, OPT_TEST_TIMEOUT) ? recipe_number(flags, OPT_TEST_TIMEOUT)
                                                            : SECONDS_FOR_A_PROGRAM,
        .jobs =
            config_share_of(resources_allocated(), (long)recipe_number(flags, OPT_JOBS), 0).cores};
    struct criteria criteria = {0};
    struct policy policy;
    criteria_from_recipe(&criteria, flags);
    if (!can_verify(prefix, extras, json_flag(arguments->own, "replace"), diag) ||
        !policy_load(&policy, &criteria, NULL, diag))
        return EXIT_BAD_INPUT;
    if (path_flag(arguments, "record"))
        return record(prefix, path_flag(arguments, "record"), diag);

    struct verification found;
    if (!(path_exists(path_join(prefix, BUNDLE_FILE))
              ? verify_unpacked_bundle(&found, prefix, diag)
              : verify_toolchain(&found, prefix, extras, diag)))
        return EXIT_FAILED;
    const char *suite_text = "";
    bool passed = checks_passed(found.checks);
    if (found.suite.tests.count) {
        policy.facts = found.suite.facts;
        struct verdict verdict = judge(&found.suite, &policy);
        json_put(found.checks, "suite", verdict_json(&verdict));
        suite_text =
            text_format("\n%s", verdict_text(&verdict, json_flag(arguments->own, "details")));
        passed = passed && verdict.word == VERDICT_PASS;
    }
    if (json_flag(arguments->own, "json"))
        fputs(json_pretty(found.checks), stdout);
    else
        printf("%s%s%s", checks_text(found.checks, false), table_text(&found.table, false),
               suite_text);
    if (results && !write_results(results, &found, diag))
        return EXIT_FAILED;
    return passed ? EXIT_OK : EXIT_CHECK_FAILED;
}

enum exit_code command_package(const struct arguments *arguments, struct diag *diag)
{
    const char *prefix = load_prefix(arguments, diag), *path = path_flag(arguments, "output");
    json_object *manifest = prefix ? manifest_read(prefix) : NULL;
    if (prefix && !manifest) {
        diag_error(diag, NULL, "%s has no " MANIFEST_PATH ", so llboot did not install there",
                   prefix);
        diag_remedy(diag, "name the prefix of a finished `llboot build`");
    }
    if (!manifest)
        return EXIT_BAD_INPUT;
    if (!path || path_is_folder(path))
        path = path_absolute(text_format("%s.tar.zst", package_name(manifest)), path);
    if (!can_be_written(path, diag))
        return EXIT_BAD_INPUT;
    json_object *description = json_new();
    enum exit_code code =
        package_write(prefix, path, json_flag(arguments->own, "replace"), description, diag);
    if (code == EXIT_OK)
        fputs(json_flag(arguments->own, "json") ? json_pretty(description)
                                                : package_text(description),
              stdout);
    return code;
}

enum exit_code command_rollback(const struct arguments *arguments, struct diag *diag)
{
    const char *prefix = load_prefix(arguments, diag);
    enum exit_code code = prefix ? previous_restore(prefix, diag) : EXIT_BAD_INPUT;
    if (code == EXIT_OK)
        printf("%s holds the earlier install again, of LLVM %s; `llboot rollback` undoes that\n",
               prefix, json_text(manifest_read(prefix), "llvm_version"));
    return code;
}
