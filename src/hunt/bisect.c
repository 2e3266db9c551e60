#include "hunt/bisect.h"

#include "base/digest.h"
#include "host/git.h"
#include "hunt/search.h"
#include "model/reach.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "os/supervise.h"
#include "plan/plan.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STATE_FILE "bisect.json"
#define NO_PATCH "no patch"

enum { RUNS_AT_AN_END = 3, RUNS_OF_A_FLAKY_TEST = 12, SKIP_STATUS = 125 };

struct hunt {
    struct workbench *bench;
    struct bisection *bisection;
    struct suspects suspects;
    json_object *state; /* "findings" by id, "reads", and what was decided */
    struct described_tests found;
};

static const char *const finding_words[] = {"untried", "good", "bad", "unbuildable"};

static bool list_commits(struct hunt *hunt, struct diag *diag)
{
    const struct bisection *ends = hunt->bisection;
    if (text_equal(ends->good, ends->bad) ||
        !git_ask(ends->repository, STRINGS("merge-base", "--is-ancestor", ends->good, ends->bad))) {
        diag_error(diag, NULL, "%.12s is no ancestor of %.12s", ends->good, ends->bad);
        return diag_remedy(
            diag, "name the good commit first; `git merge-base` finds one that both come from");
    }
    const char *listing =
        git_ask(ends->repository, STRINGS("rev-list", "--topo-order", "--parents", ends->bad,
                                          text_format("^%s", ends->good)));
    struct strings lines = text_split(listing ? listing : "", "\n");
    struct map by_id = {0};
    LIST_EACH (line, lines)
        LIST_ADD(hunt->suspects)->id = text_slice(*line, strcspn(*line, " "));
    LIST_EACH (suspect, hunt->suspects)
        map_put(&by_id, suspect->id, suspect);
    LIST_EACH (line, lines) {
        struct strings ids = text_split(*line, " ");
        for (size_t i = 1; i < ids.count; i++)
            if (map_get(by_id, ids.items[i]))
                *LIST_ADD(hunt->suspects.items[line - lines.items].parents) =
                    (size_t)((struct suspect *)map_get(by_id, ids.items[i]) - hunt->suspects.items);
    }
    return lines.count || diag_error(diag, NULL, "git cannot list the commits between those two");
}

static void list_patches(struct hunt *hunt)
{
    const struct host *host = hunt->bench->config.host;
    for (size_t i = host->patches.count; i--;) {
        struct suspect *suspect = LIST_ADD(hunt->suspects);
        suspect->id = host->patches.items[i].name;
        if (i)
            *LIST_ADD(suspect->parents) = hunt->suspects.count;
    }
}

static struct sources sources_of(const struct hunt *hunt, const char *id)
{
    size_t patches = workbench_patch_count(hunt->bench);
    if (hunt->bisection->repository)
        return workbench_sources(hunt->bench, id, patches);
    while (patches && !text_equal(hunt->bench->config.host->patches.items[patches - 1].name, id))
        patches--;
    return workbench_sources(hunt->bench, NULL, patches);
}

static enum finding run_script(struct hunt *hunt)
{
    const struct plan *plan = hunt->bench->plan;
    const char *bin = path_join(plan_last_stage(plan)->folder, "bin"), *path = getenv("PATH");
    struct command command = {
        STRINGS(hunt->bisection->script),
        .environment = STRINGS(text_format("CC=%s/clang", bin), text_format("CXX=%s/clang++", bin),
                               text_format("PATH=%s:%s", bin, path ? path : ""))};
    int log = open(plan_log(plan, "script"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    struct outcome outcome = supervise(command, log, &(struct observer){0});
    close(log);
    return outcome.status == SKIP_STATUS ? UNBUILDABLE : outcome.status ? BAD : GOOD;
}

/* A test that this source lacks does not fail. */
static enum finding run_once(struct hunt *hunt)
{
    if (hunt->bisection->script)
        return run_script(hunt);
    struct results results = {0};
    struct strings wanted = {0};
    LIST_EACH (test, hunt->found)
        if (!test_is_shard(test->name))
            strings_add_once(&wanted, test->name);
    strings_add_all(&wanted, hunt->bisection->tests);
    LIST_EACH (component, hunt->bisection->components)
        if (hunt->found.count)
            workbench_run(hunt->bench, *component, wanted, true, &results);
    if (results.gaps.count && !supervise_stop_signal())
        diag_error(hunt->bench->diag, NULL, "%s", results.gaps.items[0]);
    LIST_EACH (test, results.tests)
        if (lit_failed(test->code) &&
            (strings_have(wanted, test->name) || test_is_shard(test->name)))
            return BAD;
    return GOOD;
}

static bool build(struct hunt *hunt, const char *id)
{
    struct workbench *bench = hunt->bench;
    const struct bisection *bisection = hunt->bisection;
    workbench_say(text_format("trying %s", id));
    hunt->bisection->builds++;
    if (!workbench_switch(bench, sources_of(hunt, id)))
        return false;
    if (!bisection->script)
        return workbench_build_for(bench, bisection->components, bisection->tests, &hunt->found);
    struct strings targets = {0},
                   programs =
                       STRINGS("clang", "lld", "flang",
                               bench->plan->stages.items[0].runtimes.count ? "runtimes" : NULL);
    LIST_EACH (name, programs)
        if (map_get(bench->graph.maker, *name))
            strings_add(&targets, *name);
    return workbench_build(bench, targets);
}

static bool remember(struct hunt *hunt, const char *id, enum finding finding)
{
    if (workbench_must_stop(hunt->bench))
        return false;
    workbench_say(text_format("%s is %s", id, finding_words[finding]));
    json_put_text(json_get(hunt->state, "findings"), id, finding_words[finding]);
    return stored_write(path_join(hunt->bench->config.work, STATE_FILE), hunt->state,
                        hunt->bench->diag);
}

static enum finding recalled(const struct hunt *hunt, const char *id)
{
    enum finding finding = UNBUILDABLE;
    while (finding != UNTRIED &&
           !text_equal(json_text(json_get(hunt->state, "findings"), id), finding_words[finding]))
        finding--;
    return finding;
}

static struct strings tools_of(const struct hunt *hunt)
{
    struct strings tools =
        hunt->bisection->script ? STRINGS("clang", "lld", "flang") : (struct strings){0};
    LIST_EACH (test, hunt->found)
        strings_add_all(&tools, workbench_tools_of(hunt->bench, test));
    return tools;
}

/* The files of the source that went into the tools, or that the tests name. */
static void note_reads(struct hunt *hunt)
{
    const struct workbench *bench = hunt->bench;
    struct strings paths = {0};
    LIST_EACH (test, hunt->found) {
        strings_add_all(&paths, test->paths);
        strings_add(&paths, test->file);
    }
    strings_add_all(&paths, map_keys(graph_needed_for(&bench->graph, tools_of(hunt))));
    LIST_EACH (path, paths)
        if (path_below(*path, bench->plan->source))
            json_put_bool(json_get(hunt->state, "reads"), path_below(*path, bench->plan->source),
                          true);
}

static int count_failures(struct hunt *hunt, int runs, bool until_one)
{
    int failures = 0;
    for (int i = 0; i < runs && !(until_one && failures) && !workbench_must_stop(hunt->bench);
         i++) {
        enum finding finding = run_once(hunt);
        if (finding == UNBUILDABLE)
            return -1;
        failures += finding == BAD;
    }
    return failures;
}

static enum exit_code check_end(struct hunt *hunt, const char *id, enum finding expected)
{
    struct diag *diag = hunt->bench->diag;
    const char *end = finding_words[expected];
    if (recalled(hunt, id) == expected)
        return EXIT_OK;
    bool intermittent = json_flag(hunt->state, "intermittent");
    int failures =
        build(hunt, id)
            ? count_failures(hunt, intermittent ? RUNS_OF_A_FLAKY_TEST : RUNS_AT_AN_END, false)
            : -1;
    if (expected == BAD && failures >= 0 && failures < RUNS_AT_AN_END) {
        json_put_bool(hunt->state, "intermittent", true);
        failures = failures ? failures : count_failures(hunt, RUNS_OF_A_FLAKY_TEST, true);
    }
    if (workbench_must_stop(hunt->bench))
        return EXIT_FAILED;
    if (failures < 0) {
        diag_error(diag, NULL, "the %s end, %s, cannot be tried:\n%s", end, id,
                   hunt->bench->failure ? hunt->bench->failure : "the script skips it");
        diag_remedy(diag, "name another");
        return EXIT_FAILED;
    }
    if (expected == BAD && !hunt->bisection->script && !hunt->found.count) {
        diag_error(diag, "--test", "%s has no test named %s", id,
                   strings_summary(hunt->bisection->tests));
        diag_remedy(diag, "give lit's name, as in 'LLVM :: CodeGen/X86/add.ll', or its path from "
                          "the root of the source");
        return EXIT_BAD_INPUT;
    }
    if ((failures > 0) != (expected == BAD)) {
        diag_error(diag, NULL, "the %s end, %s, %s", end, id,
                   failures ? "fails too" : "does not fail");
        diag_remedy(diag, "%s",
                    failures ? "name an earlier one, unless the test is flaky there"
                             : "check the test's name, and that its back end is in --targets");
        return EXIT_CHECK_FAILED;
    }
    note_reads(hunt);
    return remember(hunt, id, expected) ? EXIT_OK : EXIT_FAILED;
}

/* Where the bad end always fails, a failure must repeat. Where it fails only now and then, any
 * does. */
static enum finding examine(struct hunt *hunt, const char *id)
{
    bool intermittent = json_flag(hunt->state, "intermittent");
    int failures =
        build(hunt, id) ? count_failures(hunt, intermittent ? RUNS_OF_A_FLAKY_TEST : 1, true) : -1;
    if (failures > 0 && !intermittent &&
        count_failures(hunt, RUNS_AT_AN_END - 1, false) < RUNS_AT_AN_END - 1)
        return GOOD;
    return failures < 0 ? UNBUILDABLE : failures ? BAD : GOOD;
}

/* Each source's graph takes hundreds of megabytes. */
static enum finding examine_and_forget(struct hunt *hunt, const char *id)
{
    struct workbench before = *hunt->bench;
    struct described_tests found = hunt->found;
    size_t messages = before.diag->messages.count;
    void *scope = mem_scope_begin();
    enum finding finding = examine(hunt, id);
    if (before.diag->messages.count == messages) {
        mem_scope_end(scope);
        *hunt->bench = before;
        hunt->found = found;
    }
    return finding;
}

static bool is_read(const struct hunt *hunt, const char *file)
{
    bool is_read = !cmake_ignores(file);
    for (const char *path = file; !is_read && strchr(path, '/'); path = path_parent(path))
        is_read = json_get(json_get(hunt->state, "reads"), path) != NULL;
    return is_read;
}

/* A merge shows no files of its own here, and so is never harmless. */
static void mark_harmless(struct hunt *hunt)
{
    const struct bisection *ends = hunt->bisection;
    struct map harmless = {0};
    char *cursor = ends->repository
                       ? git_ask(ends->repository,
                                 STRINGS("log", "--no-merges", "--no-renames",
                                         "--no-show-signature", "--name-only", "--format=/%H",
                                         ends->bad, text_format("^%s", ends->good)))
                       : NULL;
    const char *id = NULL;
    for (const char *line; (line = text_next_line(&cursor));) {
        id = *line == '/' ? line + 1 : id;
        if (*line == '/' || (*line && id && is_read(hunt, line)))
            map_put(&harmless, id, *line == '/' ? id : NULL);
    }
    LIST_EACH (suspect, hunt->suspects)
        suspect->harmless = map_get(harmless, suspect->id) != NULL;
}

static void open_state(struct hunt *hunt)
{
    const struct bisection *bisection = hunt->bisection;
    struct strings parts =
        STRINGS(strings_join(bisection->tests, "\n"), bisection->good, bisection->bad);
    const struct plan *plan = plan_make(&hunt->bench->config, hunt->bench->diag);
    strings_add_all(&parts, STRINGS(bisection->script ? digest_file(bisection->script) : NULL));
    for (size_t i = 0; plan && plan->steps.items[i].kind <= STEP_CONFIGURE; i++)
        LIST_EACH (input, plan->steps.items[i].inputs)
            if (!bisection->repository || !text_equal(input->name, "the commit"))
                strings_add(&parts, input->value);
    const char *key = digest_short(strings_join(parts, "\n"));
    hunt->state = stored_peek(path_join(hunt->bench->config.work, STATE_FILE), "bisect");
    if (text_equal(json_text(hunt->state, "key"), key))
        return;
    hunt->state = stored_new("bisect");
    json_put_text(hunt->state, "key", key);
    json_put_object(hunt->state, "findings");
    json_put_object(hunt->state, "reads");
}

static const char *good_end(const struct hunt *hunt)
{
    return hunt->bisection->repository ? hunt->bisection->good : NO_PATCH;
}

/* How many of the tools' objects read a file that differs between the bad end and that commit. What
 * lies behind TableGen is left out, since it mostly writes what it wrote before. */
static size_t distance_to(const struct hunt *hunt, struct map needed, const char *commit)
{
    struct strings files = {0};
    git_changes(hunt->bisection->repository, hunt->bisection->bad, commit, &files);
    LIST_EACH (file, files)
        *file = path_join(hunt->bench->plan->source, *file);
    struct strings readers = map_keys(graph_readers_of(&hunt->bench->graph, map_of(files)));
    size_t objects = 0;
    LIST_EACH (object, readers)
        objects += map_get(needed, *object) != NULL;
    return objects;
}

/* The way to the good end and back may compile more than the whole search, and any good commit
 * says as much. */
static bool good_end_can_wait(struct hunt *hunt)
{
    enum { FEW_OBJECTS = 100 };
    const struct suspect *first = hunt->bisection->repository ? search_next(hunt->suspects) : NULL;
    if (first && !hunt->bench->plan) /* it is resumed, and was decided before */
        return json_flag(hunt->state, "good_end_waits");
    struct map needed =
        first ? graph_needed_for(&hunt->bench->graph, tools_of(hunt)) : (struct map){0};
    bool waits = first && distance_to(hunt, needed, hunt->bisection->good) >
                              2 * distance_to(hunt, needed, first->id) + FEW_OBJECTS;
    json_put_bool(hunt->state, "good_end_waits", waits);
    if (waits)
        workbench_say(
            "the good end would take long to build; it is checked if no later commit is good");
    return waits;
}

static bool follows_a_good_one(struct suspects suspects, struct strings candidates)
{
    LIST_EACH (suspect, suspects)
        LIST_EACH (parent, suspect->parents)
            if (suspects.items[*parent].finding == GOOD && strings_have(candidates, suspect->id))
                return true;
    return false;
}

static enum exit_code search(struct hunt *hunt, bool parents_first)
{
    struct suspects suspects = hunt->suspects;
    enum exit_code code = check_end(hunt, suspects.items[0].id, BAD);
    if (code != EXIT_OK)
        return code;
    mark_harmless(hunt);
    LIST_EACH (suspect, suspects)
        suspect->finding = recalled(hunt, suspect->id);
    if (!good_end_can_wait(hunt) && (code = check_end(hunt, good_end(hunt), GOOD)) != EXIT_OK)
        return code;
    mark_harmless(hunt); /* the good end may read other files */
    for (size_t turn = 0;; turn++) {
        struct suspect *next = parents_first && turn < suspects.items[0].parents.count
                                   ? &suspects.items[suspects.items[0].parents.items[turn]]
                                   : search_next(suspects);
        if (!next)
            break;
        if (next->finding == UNTRIED)
            next->finding = examine_and_forget(hunt, next->id);
        if (!remember(hunt, next->id, next->finding))
            return EXIT_FAILED;
    }
    hunt->bisection->candidates = search_candidates(suspects);
    return follows_a_good_one(suspects, hunt->bisection->candidates)
               ? EXIT_OK
               : check_end(hunt, good_end(hunt), GOOD);
}

/* Some faults show only in an optimized LLVM, and a few only in an unoptimized one. Then an end
 * is not what it should be, or no commit fails but the bad end, which may have been built before.
 */
static enum exit_code search_unoptimized_first(struct hunt *hunt)
{
    struct workbench *bench = hunt->bench;
    bool was_repeated = json_flag(hunt->state, "optimized");
    bench->unoptimized = !was_repeated && !hunt->bisection->script &&
                         !recipe_chose(bench->config.recipe, OPT_BUILD_TYPE);
    struct diag *diag = bench->diag, found = {0};
    bench->diag = &found;
    enum exit_code code = search(hunt, was_repeated);
    bench->diag = diag;
    const char *bad = hunt->suspects.items[0].id;
    if (!bench->unoptimized ||
        !(code == EXIT_CHECK_FAILED ||
          (code == EXIT_OK && strings_have(hunt->bisection->candidates, bad)))) {
        diag_append(diag, &found);
        return code;
    }
    workbench_say("that was without optimization, which may be the cause; checking it with");
    json_put_bool(hunt->state, "optimized", true);
    json_put_object(hunt->state, "findings");
    if (code == EXIT_OK) {
        json_put_text(json_get(hunt->state, "findings"), bad, finding_words[BAD]);
        if (hunt->suspects.count > 1) /* or else the good end is the parent */
            json_put_text(json_get(hunt->state, "findings"), good_end(hunt), finding_words[GOOD]);
    } else {
        json_put_bool(hunt->state, "intermittent", false);
    }
    bench->unoptimized = false;
    return search(hunt, code == EXIT_OK);
}

enum exit_code bisect(struct workbench *bench, struct bisection *bisection)
{
    struct hunt hunt = {bench, bisection};
    if (!bisection->repository)
        list_patches(&hunt);
    else if (!list_commits(&hunt, bench->diag))
        return EXIT_BAD_INPUT;
    open_state(&hunt);
    enum exit_code code = bench->diag->failed ? EXIT_BAD_INPUT : search_unoptimized_first(&hunt);
    if (code != EXIT_OK)
        return code;
    LIST_EACH (suspect, hunt.suspects)
        if (suspect->finding == UNBUILDABLE)
            strings_add(&bisection->unbuildable, suspect->id);
    return tree_remove(path_join(bench->config.work, STATE_FILE), bench->diag) ? EXIT_OK
                                                                               : EXIT_FAILED;
}
