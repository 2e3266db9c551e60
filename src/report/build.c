#include "report/build.h"

#include "engine/lock.h"
#include "engine/places.h"
#include "engine/store.h"
#include "model/record.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"
#include "report/timeline.h"
#include "steps/executor.h"

#include <string.h>
#include <sys/param.h>

static const char *state_of(enum step_state last, const char *reason_to_run, bool held)
{
    if (last == STARTED)
        return held ? "running" : step_state_word(STOPPED);
    return last == DONE && reason_to_run ? "outdated" : step_state_word(last);
}

static const char *state_in(json_object *status, const struct plan *plan, enum step_kind kind)
{
    const struct step *step = plan_step_of(plan, kind, NULL);
    return step ? json_text(json_at(json_get(status, "steps"), (size_t)(step - plan->steps.items)),
                            "state")
                : NULL;
}

/* NULL if a later run has made it stale. */
static json_object *result_of(json_object *status, const struct plan *plan, enum step_kind kind,
                              const char *file, const char *stored_kind)
{
    const char *state = state_in(status, plan, kind);
    return text_equal(state, "done") || text_equal(state, "failed")
               ? stored_peek(path_join(plan->work, file), stored_kind)
               : NULL;
}

json_object *build_status(const struct plan *plan, struct diag *diag)
{
    const char *holder = lock_holder(plan->work), *overall = "finished";
    struct journal journal;
    const char **reasons = plan_standing(plan, &journal, diag);
    if (!reasons)
        return NULL;
    json_object *status = json_new(),
                *progress =
                    holder ? stored_peek(path_join(plan->work, PROGRESS_FILE), "progress") : NULL;
    json_put_text(status, "llvm_version", plan->llvm_version);
    json_put_strings(status, "components", plan->components);
    json_put_text(status, "cpu", plan->cpu);
    json_put_text(status, "work", plan->work);
    json_put_text(status, "prefix", plan->prefix);
    json_put_text(status, "holder", holder);
    json_object *steps = json_put_array(status, "steps");
    LIST_EACH (step, plan->steps) {
        struct step_history history = journal_history(&journal, step->id);
        const char *state = state_of(history.last.state, reasons[step - plan->steps.items],
                                     holder != NULL),
                   *text = json_text(json_get(progress, "steps"), step->id);
        json_object *entry = json_append_object(steps);
        json_put_text(entry, "id", step->id);
        json_put_text(entry, "state", state);
        json_put_bool(entry, "from_store", history.last.from_store);
        json_put_int(entry, "runs", history.runs);
        json_put_seconds(entry, "seconds", history.seconds);
        json_put_seconds(entry, "cpu_seconds", history.cpu_seconds);
        json_put_int(entry, "peak_memory", history.peak_memory);
        if (text && history.last.state == STARTED)
            json_put_text(entry, "progress", text);
        if (history.last.state == FAILED)
            overall = "failed";
        else if (!text_equal(state, "done") && text_equal(overall, "finished"))
            overall = "unfinished";
    }
    json_put_text(status, "state", holder ? "running" : overall);
    json_object *tests =
        json_get(result_of(status, plan, STEP_VERDICT, VERDICT_FILE, "verdict"), "summary");
    if (tests)
        json_put(status, "tests", tests);
    return status;
}

json_object *store_status(const char *store)
{
    json_object *status = json_new();
    json_put_text(status, "folder", store);
    json_object *list = json_put_array(status, "entries");
    struct store_entries entries = store_list(store);
    LIST_EACH (entry, entries)
        fields_write(json_append_object(list), store_entry_fields, entry);
    return status;
}

static int slowest_first(const void *a, const void *b)
{
    double left = json_number(*(json_object *const *)a, "cpu_seconds"),
           right = json_number(*(json_object *const *)b, "cpu_seconds");
    return (left < right) - (left > right);
}

/* A batch goes by its first file. */
static void note_compile(json_object *slowest, const struct record *record, long long stage,
                         const char *source)
{
    enum { MOST = 10 };
    double seconds = record->cpu_seconds + record->remote_seconds - record->header_seconds;
    if (json_count(slowest) == MOST && seconds <= json_number(json_last(slowest), "cpu_seconds"))
        return;
    struct strings files = record_members(record);
    const char *short_name = path_below(files.items[0], source);
    json_object *entry = json_append_object(slowest);
    json_put_text(entry, "file", short_name ? short_name : files.items[0]);
    json_put_int(entry, "files", (long long)files.count);
    json_put_int(entry, "stage", stage);
    json_put_seconds(entry, "cpu_seconds", seconds);
    json_put_int(entry, "peak_memory", record->peak_memory);
    json_object_array_sort(slowest, slowest_first);
    if (json_count(slowest) > MOST)
        json_object_array_del_idx(slowest, MOST, 1);
}

static void add_compiles(json_object *entry, const struct stage *stage, json_object *slowest,
                         const char *source)
{
    long long files = 0, compiles = 0, precompiled = 0, cached = 0, remote = 0;
    struct record sum = {0};
    struct strings names = folder_files(stage->folder, "test");
    LIST_EACH (name, names) {
        void *scope = mem_scope_begin();
        struct record *record =
            text_ends(*name, RECORD_SUFFIX)
                ? record_read(path_join(stage->folder,
                                        text_slice(*name, strlen(*name) - strlen(RECORD_SUFFIX))),
                              NULL)
                : NULL;
        if (record) {
            LIST_EACH (part, record->parts) {
                files += (long long)part->members.count;
                precompiled += part->precompiled != NULL;
                cached += part->cached;
                remote += part->worker != NULL;
                compiles++;
            }
            note_compile(slowest, record, stage->number, source);
            record->parts.count = 0;
            record_merge(&sum, record);
            sum.launcher_seconds += record->launcher_seconds;
        }
        mem_scope_end(scope);
    }
    json_put_int(entry, "files", files);
    json_put_int(entry, "compiles", compiles);
    json_put_int(entry, "with_pch", precompiled);
    json_put_int(entry, "cached", cached);
    json_put_int(entry, "on_workers", remote);
    json_put_seconds(entry, "cpu_seconds", sum.cpu_seconds);
    json_put_seconds(entry, "remote_seconds", sum.remote_seconds);
    json_put_seconds(entry, "wasted_seconds", sum.wasted_seconds);
    json_put_seconds(entry, "header_seconds", sum.header_seconds);
    json_put_seconds(entry, "launcher_seconds", sum.launcher_seconds);
    json_put_int(entry, "largest_compile", sum.peak_memory);
    json_put_int(entry, "disk", folder_disk_usage(stage->folder));
}

static void put_if_there(json_object *status, const char *key, json_object *value)
{
    if (value)
        json_put(status, key, value);
}

void build_add_findings(json_object *status, const struct plan *plan)
{
    json_object *stages = json_put_array(status, "stages"),
                *slowest = json_put_array(status, "slowest");
    struct strings counted = {0};
    long long disk = 0;
    LIST_EACH (stage, plan->stages) {
        json_object *entry = stage->instrumented ? json_put_object(status, "instrumented_stage")
                                                 : json_append_object(stages);
        /* The slowest compiles go by their stage's number, and that one has none of its own. */
        if (!stage->instrumented)
            json_put_int(entry, "number", stage->number);
        add_compiles(entry, stage, stage->instrumented ? json_new_array() : slowest, plan->source);
        strings_add(&counted, stage->folder);
        disk += json_int(entry, "disk");
    }
    json_put_int(status, "memory", plan->memory);
    json_put(status, "timeline", timeline_of(plan->work));
    json_put_int(status, "work_disk", disk + work_disk_usage(plan->work, counted));
    put_if_there(status, "compare", result_of(status, plan, STEP_COMPARE, COMPARE_FILE, "compare"));
    put_if_there(
        status, "failures",
        json_get(result_of(status, plan, STEP_VERDICT, VERDICT_FILE, "verdict"), "failures"));
    put_if_there(status, "verify", result_of(status, plan, STEP_INSTALL, VERIFY_FILE, "verify"));
    if (text_equal(state_in(status, plan, STEP_INSTALL), "done"))
        json_put_int(status, "prefix_disk", folder_disk_usage(path_join(plan->prefix, ".")));
}
