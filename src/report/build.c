#include "report/build.h"

#include "compare/compare.h"
#include "compile/unit.h"
#include "install/install.h"
#include "os/file.h"
#include "os/path.h"
#include "os/store.h"
#include "report/timeline.h"
#include "results/latest.h"
#include "run/inputs.h"
#include "run/lock.h"
#include "run/progress.h"

#include <sys/param.h>

bool build_step_is_done(json_object *status, const char *id)
{
    JSON_EACH (step, json_get(status, "steps"))
        if (text_equal(json_text(step, "id"), id))
            return text_equal(json_text(step, "state"), "done");
    return false;
}

/* A result that a later run has made stale is left out. */
static bool is_current(json_object *status, const char *id)
{
    JSON_EACH (step, json_get(status, "steps"))
        if (text_equal(json_text(step, "id"), id))
            return strings_have(STRINGS("done", "failed"), json_text(step, "state"));
    return false;
}

static const char *state_of(json_object *plan, json_object *step, const struct journal *journal,
                            json_object *status, bool held)
{
    const char *state = journal_history(journal, json_text(step, "id")).state;
    if (!state)
        return "waiting";
    if (text_equal(state, "started"))
        return held ? "running" : "stopped";
    if (!text_equal(state, "done"))
        return state;
    struct strings needs = json_strings(step, "needs");
    LIST_EACH (need, needs)
        if (!build_step_is_done(status, *need) &&
            !text_equal(journal_history(journal, *need).state, "failed"))
            return "outdated";
    return step_reason_to_run(plan, step, step_inputs(step), journal) ? "outdated" : "done";
}

json_object *build_status(json_object *plan, struct diag *diag)
{
    const char *work = json_text(plan, "work"), *holder = lock_holder(work), *overall = "finished";
    struct journal journal;
    if (!journal_read(&journal, work, diag))
        return NULL;
    json_object *status = json_new(),
                *progress = holder ? store_peek(path_join(work, PROGRESS_FILE), "progress") : NULL;
    json_put_text(status, "llvm_version", json_text(plan, "llvm_version"));
    json_put_strings(status, "components", json_strings(plan, "components"));
    json_put_text(status, "work", work);
    json_put_text(status, "prefix", json_text(plan, "prefix"));
    json_put_text(status, "holder", holder);
    json_object *steps = json_put_array(status, "steps");
    JSON_EACH (step, json_get(plan, "steps")) {
        const char *id = json_text(step, "id"),
                   *state = state_of(plan, step, &journal, status, holder != NULL);
        struct step_history history = journal_history(&journal, id);
        json_object *entry = json_append_object(steps);
        json_put_text(entry, "id", id);
        json_put_text(entry, "state", state);
        json_put_int(entry, "runs", history.runs);
        json_put_seconds(entry, "seconds", history.seconds);
        json_put_seconds(entry, "cpu_seconds", history.cpu_seconds);
        json_put_int(entry, "peak_memory", history.peak_memory);
        if (text_equal(state, "running") && text_equal(json_text(progress, "step"), id))
            json_put_text(entry, "progress", json_text(progress, "text"));
        if (text_equal(state, "failed"))
            overall = "failed";
        else if (!text_equal(state, "done") && text_equal(overall, "finished"))
            overall = "unfinished";
    }
    json_put_text(status, "state", holder ? "running" : overall);
    if (is_current(status, "verdict"))
        json_put(status, "tests",
                 json_get(store_peek(path_join(work, VERDICT_FILE), "verdict"), "summary"));
    return status;
}

static int slowest_first(const void *a, const void *b)
{
    double left = json_number(*(json_object *const *)a, "cpu_seconds"),
           right = json_number(*(json_object *const *)b, "cpu_seconds");
    return (left < right) - (left > right);
}

/* A batch goes by its first file. */
static void note_compile(json_object *slowest, json_object *record, long long stage,
                         const char *source)
{
    enum { MOST = 10 };
    struct strings files = {0};
    JSON_EACH (part, json_get(record, "parts"))
        strings_add_all(&files, json_strings(part, "members"));
    if (!files.count)
        return;
    const char *short_name = path_below(files.items[0], source);
    json_object *entry = json_append_object(slowest);
    json_put_text(entry, "file", short_name ? short_name : files.items[0]);
    json_put_int(entry, "files", (long long)files.count);
    json_put_int(entry, "stage", stage);
    json_put_seconds(entry, "cpu_seconds",
                     json_number(record, "cpu_seconds") + json_number(record, "remote_seconds") -
                         json_number(record, "header_seconds"));
    json_put_int(entry, "peak_memory", json_int(record, "peak_memory"));
    json_object_array_sort(slowest, slowest_first);
    if (json_count(slowest) > MOST)
        json_object_array_del_idx(slowest, MOST, 1);
}

static void add_compiles(json_object *entry, const char *folder, json_object *slowest,
                         const char *source)
{
    long long files = 0, compiles = 0, precompiled = 0, cached = 0, remote = 0, peak = 0;
    double cpu = 0, remote_cpu = 0, wasted = 0, headers = 0, launcher = 0;
    struct strings names = folder_files(folder, "test");
    LIST_EACH (name, names) {
        json_object *record = text_ends(*name, RECORD_SUFFIX)
                                  ? store_peek(path_join(folder, *name), "compile")
                                  : NULL;
        JSON_EACH (part, json_get(record, "parts")) {
            files += (long long)json_count(json_get(part, "members"));
            precompiled += json_text(part, "precompiled") != NULL;
            cached += json_flag(part, "cached");
            remote += json_text(part, "worker") != NULL;
            compiles++;
        }
        note_compile(slowest, record, json_int(entry, "number"), source);
        cpu += json_number(record, "cpu_seconds");
        remote_cpu += json_number(record, "remote_seconds");
        wasted += json_number(record, "wasted_seconds");
        headers += json_number(record, "header_seconds");
        launcher += json_number(record, "launcher_seconds");
        peak = MAX(peak, json_int(record, "peak_memory"));
    }
    json_put_int(entry, "files", files);
    json_put_int(entry, "compiles", compiles);
    json_put_int(entry, "with_pch", precompiled);
    json_put_int(entry, "cached", cached);
    json_put_int(entry, "on_workers", remote);
    json_put_seconds(entry, "cpu_seconds", cpu);
    json_put_seconds(entry, "remote_seconds", remote_cpu);
    json_put_seconds(entry, "wasted_seconds", wasted);
    json_put_seconds(entry, "header_seconds", headers);
    json_put_seconds(entry, "launcher_seconds", launcher);
    json_put_int(entry, "largest_compile", peak);
    json_put_int(entry, "disk", folder_disk_usage(folder));
}

void build_add_findings(json_object *status, json_object *plan)
{
    const char *work = json_text(plan, "work");
    json_object *stages = json_put_array(status, "stages"),
                *slowest = json_put_array(status, "slowest");
    JSON_EACH (stage, json_get(plan, "stages")) {
        json_object *entry = json_append_object(stages);
        json_put_int(entry, "number", json_int(stage, "number"));
        add_compiles(entry, json_text(stage, "folder"), slowest, json_text(plan, "source"));
    }
    const char *instrumented = json_text(json_get(plan, "instrumented_stage"), "folder");
    if (instrumented) /* the slowest compiles go by their stage's number, and it has none */
        add_compiles(json_put_object(status, "instrumented_stage"), instrumented,
                     json_object_new_array(), json_text(plan, "source"));
    json_put_int(status, "memory", json_int(plan, "memory"));
    json_put(status, "timeline", timeline_of(work));
    json_put_int(status, "work_disk", folder_disk_usage(work));
    if (is_current(status, "compare"))
        json_put(status, "compare", store_peek(path_join(work, COMPARE_FILE), "compare"));
    if (is_current(status, "verdict"))
        json_put(status, "failures",
                 json_get(store_peek(path_join(work, VERDICT_FILE), "verdict"), "failures"));
    if (is_current(status, "install"))
        json_put(status, "verify", store_peek(path_join(work, VERIFY_FILE), "verify"));
    if (build_step_is_done(status, "install"))
        json_put_int(status, "prefix_disk",
                     folder_disk_usage(path_join(json_text(plan, "prefix"), ".")));
}
