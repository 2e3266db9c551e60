#include "steps/stage/visit.h"

#include "base/digest.h"
#include "model/record.h"
#include "os/file.h"
#include "os/path.h"
#include "os/stored.h"

#include "steps/stage/folder.h"
#include "steps/stage/ninja_log.h"
#include "steps/stage/outside.h"

#define VISIT_FILE "llboot-visit.json"

static const char *boot_id(void)
{
    const char *id = file_read("/proc/sys/kernel/random/boot_id", NULL);
    return id ? text_trim(id) : NULL;
}

struct check {
    const char *build;
    long long since;
    bool same_boot; /* so all that was written is still there */
};

static bool is_in_doubt(const char *output, const void *context)
{
    const struct check *check = context;
    const char *path = path_absolute(output, check->build);
    if (file_time(path) < check->since)
        return false;
    const struct record *record = output_is_object(output) ? record_read(path, NULL) : NULL;
    return record ? !text_equal(record->sha256, digest_file(path)) : !check->same_boot;
}

bool visit_recover(const char *stage, const char *tree, struct diag *diag)
{
    const char *path = path_join(stage, VISIT_FILE);
    if (!path_exists(path))
        return true;
    struct check check = {.since = file_time(path),
                          .same_boot =
                              boot_id() &&
                              text_equal(json_text(stored_peek(path, "visit"), "boot"), boot_id())};
    struct strings builds = stage_builds(stage);
    LIST_EACH (build, builds) {
        check.build = *build;
        if (!ninja_log_forget(*build, is_in_doubt, &check, diag))
            return false;
    }
    struct strings unchecked =
        path_glob(stage, "{" PCH_FOLDER "/*.{pch,failed},runtimes/*-stamps/*-configure}");
    LIST_EACH (file, unchecked)
        if (!check.same_boot && file_time(*file) >= check.since && !tree_remove(*file, diag))
            return false;
    return stage_forget_cut_settings(stage, diag) && visit_end(stage, tree, diag);
}

bool visit_begin(const char *stage, const char *tree, struct diag *diag)
{
    json_object *visit = stored_new("visit");
    json_put_text(visit, "boot", boot_id());
    json_put_int(visit, "time", file_clock());
    return visit_recover(stage, tree, diag) &&
           stored_write(path_join(stage, VISIT_FILE), visit, diag);
}

bool visit_end(const char *stage, const char *tree, struct diag *diag)
{
    const char *path = path_join(stage, VISIT_FILE);
    return outside_record(stage, tree, json_int(stored_peek(path, "visit"), "time"), diag) &&
           folder_sync(stage, diag) && tree_remove(path, diag);
}
