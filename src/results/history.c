#include "results/history.h"

#include "base/map.h"
#include "base/units.h"
#include "model/layout.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "results/write.h"

#include <time.h>

enum { MOST_RUNS = 500, MOST_NAMES = 2000 };
#define MOST_BYTES (256 * MIB)

const struct field run_fields[] = {
    FIELD(run, number),       FIELD(run, time),
    FIELD(run, command),      FIELD(run, commit),
    FIELD(run, host),         FIELD(run, modified),
    FIELD(run, partial),      FIELD(run, verdict),
    FIELD(run, ran),          FIELD(run, suites),
    FIELD(run, failed),       FIELD(run, flaky),
    FIELD(run, new_failures), {0},
};

static const char *path_of(const char *work, long long number, const char *part)
{
    return text_format("%s/" HISTORY_FOLDER "/%08lld.%s.json", work, number, part);
}

struct runs history_read(const char *work)
{
    struct runs runs = {0};
    struct strings paths = path_glob(work, HISTORY_FOLDER "/*.run.json");
    LIST_EACH (path, paths) {
        json_object *stored = stored_peek(*path, "run");
        if (json_text(stored, "command") && json_text(stored, "verdict"))
            fields_read(stored, run_fields, LIST_ADD(runs));
    }
    return runs;
}

/* A run that failed more tests than are named cannot say that any other passed. */
static void summarize(struct run *run, const struct results *results)
{
    struct map suites = {0};
    LIST_EACH (test, results->tests) {
        run->ran += lit_ran(test->code);
        run->partial |= run->failed.count == MOST_NAMES;
        if (lit_failed(test->code) && run->failed.count < MOST_NAMES)
            strings_add(&run->failed, test->name);
        else if (test->code == LIT_FLAKYPASS)
            strings_add(&run->flaky, test->name);
        map_put(&suites, text_slice(test->name, test_suite_length(test->name)), test);
    }
    run->partial |= results->gaps.count > 0;
    run->suites = run->partial ? (struct strings){0} : map_keys(suites);
}

static bool prune(const char *work, struct runs runs, struct diag *diag)
{
    long long bytes = 0;
    bool ok = true;
    for (size_t i = runs.count; i--;) {
        const char *results = path_of(work, runs.items[i].number, "results");
        bytes += file_size(results);
        if (bytes > MOST_BYTES || runs.count - i >= MOST_RUNS)
            ok = ok && tree_remove(results, diag);
        if (runs.count - i >= MOST_RUNS)
            ok = ok && tree_remove(path_of(work, runs.items[i].number, "run"), diag);
    }
    return ok;
}

bool history_add(const char *work, struct run run, const struct results *results, struct diag *diag)
{
    struct runs runs = history_read(work);
    const struct run *before = NULL;
    LIST_EACH (earlier, runs)
        before = earlier->partial ? before : earlier;
    run.number = runs.count ? runs.items[runs.count - 1].number + 1 : 1;
    run.time = time(NULL);
    run.commit = json_text(results->about, "commit");
    run.modified = json_flag(results->about, "modified");
    run.host = json_text(results->about, "host");
    summarize(&run, results);
    struct map old = map_of(before ? before->failed : (struct strings){0});
    LIST_EACH (name, run.failed)
        if (!text_equal(run.command, "try") && !map_get(old, *name))
            strings_add(&run.new_failures, *name);
    json_object *stored = fields_write(stored_new("run"), run_fields, &run);
    json_put(stored, "recipe", json_get(results->about, "recipe"));
    return results_write(path_of(work, run.number, "results"), results, diag) &&
           stored_write(path_of(work, run.number, "run"), stored, diag) && prune(work, runs, diag);
}

const char *history_results_of(const char *work, const char *commit)
{
    struct runs runs = history_read(work);
    const char *found = NULL;
    LIST_EACH (run, runs)
        if (run->commit && text_starts(run->commit, commit) && !run->modified && !run->partial &&
            path_exists(path_of(work, run->number, "results")))
            found = path_of(work, run->number, "results");
    return found;
}
