#include "compile/parts.h"

#include "os/store.h"

#include <unistd.h>

/* What compile_group() has added to a batch that was empty. */
static json_object *describe_progress(const struct batch *batch)
{
    json_object *progress = store_new("parts"), *groups = json_put_array(progress, "groups");
    LIST_EACH (group, batch->compiled)
        json_put_strings(json_append_object(groups), "members", *group);
    json_put_strings(progress, "objects", batch->objects);
    json_put_strings(progress, "prerequisites", batch->prerequisites);
    json_put_bool(progress, "healed", batch->healed);
    json_put_bool(progress, "troubled", batch->troubled);
    job_put_costs(batch->job, progress);
    json_put(progress, "parts", json_get(batch->job->record, "parts"));
    return progress;
}

static void add_progress(struct batch *batch, json_object *progress)
{
    JSON_EACH (group, json_get(progress, "groups"))
        *LIST_ADD(batch->compiled) = json_strings(group, "members");
    strings_add_all(&batch->objects, json_strings(progress, "objects"));
    strings_add_all(&batch->prerequisites, json_strings(progress, "prerequisites"));
    batch->healed |= json_flag(progress, "healed");
    batch->troubled |= json_flag(progress, "troubled");
    job_add_costs(batch->job, progress);
    JSON_EACH (part, json_get(progress, "parts"))
        json_object_array_add(json_get(batch->job->record, "parts"), json_object_get(part));
}

static const char *progress_path(const struct batch *batch, size_t index)
{
    return text_format("%s/%zu.json", batch->folder, index);
}

bool compile_side_by_side(struct batch *batch, struct groups groups)
{
    struct diag *diag = &batch->job->diag;
    LIST_OF(pid_t) children = {0};
    for (size_t i = 0; i < groups.count; i++) {
        pid_t child = process_fork();
        if (child == 0) {
            bool ok = compile_group(batch, groups.items[i]) &&
                      store_write(progress_path(batch, i), describe_progress(batch), diag);
            diag_print(diag, stderr);
            _exit(ok ? EXIT_OK : EXIT_JOB_FAILED);
        }
        *LIST_ADD(children) = child;
    }
    bool ok = true;
    for (size_t i = 0; i < children.count; i++) {
        struct outcome outcome = process_wait(children.items[i], 0);
        if (children.items[i] < 0 || outcome.signal)
            diag_error(diag, groups.items[i].items[0],
                       "the process for this part did not start, or was killed");
        json_object *progress =
            outcome.status ? NULL : store_read(progress_path(batch, i), "parts", diag);
        add_progress(batch, progress);
        ok &= progress != NULL;
    }
    return ok;
}
