#include "engine/workdir.h"

#include "base/data.h"
#include "base/digest.h"
#include "engine/lock.h"
#include "engine/places.h"
#include "model/launcher_settings.h"
#include "model/plan_file.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "os/stored.h"

#include <string.h>
#include <sys/random.h>

static bool is_usable(const char *work, struct diag *diag)
{
    struct strings names = folder_names(work);
    if (!path_exists(path_join(work, LOCK_FILE)) &&
        names.count >
            (size_t)strings_have(names, "lost+found") + strings_have(names, EDITS_FOLDER)) {
        diag_error(diag, NULL, "%s holds files and is not a work directory of llboot", work);
        return diag_remedy(diag, "give --work a new or empty folder");
    }
    return true;
}

enum exit_code workdir_claim(const char *work, struct diag *diag)
{
    return !is_usable(work, diag) ? EXIT_BAD_INPUT : lock_take(work, diag) ? EXIT_OK : EXIT_FAILED;
}

enum exit_code workdir_mark(const char *work, struct diag *diag)
{
    const char *mark = path_join(work, LOCK_FILE);
    return !is_usable(work, diag)                            ? EXIT_BAD_INPUT
           : path_exists(mark) || file_write(mark, "", diag) ? EXIT_OK
                                                             : EXIT_FAILED;
}

const char *workdir_key(const char *work)
{
    return json_text(stored_peek(path_join(work, KEY_PATH), "key"), "key");
}

static bool make_key(const char *work, struct diag *diag)
{
    char secret[32];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return diag_errno(diag, "make a key for", work);
    json_object *stored = stored_new("key");
    json_put_text(stored, "key", digest_bytes(secret, sizeof secret));
    const char *text = json_pretty(stored);
    return file_write_bytes(path_join(work, KEY_PATH), text, strlen(text), 0600, diag);
}

bool workdir_equip(const struct plan *plan, struct diag *diag)
{
    const char *work = plan->work;
    struct launcher_settings settings = launcher_settings_of(plan);
    local_forget(work);
    places_add(plan->cache, work);
    places_add(plan->cache, plan->prefix);
    return file_copy("/proc/self/exe", path_join(work, SELF_PATH), 0777, diag) &&
           file_link(path_name(SELF_PATH), path_join(work, "bin/" LAUNCHER_NAME), diag) &&
           file_link(path_name(SELF_PATH), path_join(work, "bin/" CACHE_MISS_NAME), diag) &&
           (!plan->workers.count || workdir_key(work) || make_key(work, diag)) &&
           file_write(path_join(work, HOOK_PATH), data_text("stages/hook.cmake"), diag) &&
           launcher_settings_write(&settings, diag) &&
           stored_write(path_join(work, PLAN_FILE), plan_to_json(plan), diag) &&
           folder_make(path_join(work, "logs"), diag);
}

struct plan *workdir_plan(const char *work, struct diag *diag)
{
    if (path_exists(path_join(work, PLAN_FILE)))
        return plan_read(path_join(work, PLAN_FILE), diag);
    diag_error(diag, NULL, "no build has started in %s", work);
    diag_remedy(diag, "run `llboot build`, or name the work directory with --work");
    return NULL;
}
