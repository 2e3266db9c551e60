#include "run/workdir.h"

#include "base/data.h"
#include "compile/settings.h"
#include "install/driver_config.h"
#include "os/file.h"
#include "os/path.h"
#include "os/store.h"
#include "pch/pch.h"
#include "plan/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* It marks the folder as llboot's, carries the lock, and names the holder. */
#define LOCK_FILE "llboot.lock"
#define PLAN_FILE "plan.json"

/* The owner's byte is free as soon as llboot dies. The family's is inherited by all that it
 * starts, so a new run can wait for orphans that are still writing. */
enum { OWNER_BYTE, FAMILY_BYTE, ORPHAN_SECONDS = 60 };

bool workdir_is_ours(const char *work)
{
    return path_exists(path_join(work, LOCK_FILE));
}

/* False only if someone else has the byte: a file system with no locks refuses nobody. */
static bool byte_is_free(int descriptor, int byte, int operation)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    if (fcntl(descriptor, operation, &range) != 0)
        return errno != EAGAIN && errno != EACCES;
    return operation == F_OFD_SETLK || range.l_type == F_UNLCK;
}

static const char *recorded_holder(const char *work)
{
    json_object *lock = store_peek(path_join(work, LOCK_FILE), "lock");
    return lock ? text_format("process %lld on %s", json_int(lock, "pid"), json_text(lock, "host"))
                : "another process";
}

const char *workdir_holder(const char *work)
{
    int descriptor = open(path_join(work, LOCK_FILE), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    bool held = !byte_is_free(descriptor, OWNER_BYTE, F_OFD_GETLK);
    close(descriptor);
    return held ? recorded_holder(work) : NULL;
}

static bool wait_for_orphans(const char *work, struct diag *diag)
{
    int family = open(path_join(work, LOCK_FILE), O_RDWR);
    for (int tenths = 0; !byte_is_free(family, FAMILY_BYTE, F_OFD_SETLK); tenths++) {
        if (tenths == 10)
            fputs("llboot: waiting for the processes of an earlier run to end\n", stderr);
        if (tenths == ORPHAN_SECONDS * 10) {
            diag_error(diag, NULL, "processes of an earlier run still use %s", work);
            return diag_remedy(diag, "end them; `fuser -v %s/" LOCK_FILE "` lists them", work);
        }
        usleep(100 * 1000);
    }
    return true;
}

static bool record_holder(int owner, const char *work, struct diag *diag)
{
    struct utsname system;
    uname(&system);
    json_object *lock = store_new("lock");
    json_put_int(lock, "pid", getpid());
    json_put_text(lock, "host", system.nodename);
    const char *text = json_pretty(lock);
    return (file_write_all(owner, text, strlen(text)) &&
            ftruncate(owner, (off_t)strlen(text)) == 0) ||
           diag_errno(diag, "write to", work);
}

enum exit_code workdir_claim(const char *work, struct diag *diag)
{
    struct strings names = folder_names(work);
    if (!workdir_is_ours(work) && names.count > strings_have(names, "lost+found")) {
        diag_error(diag, NULL, "%s holds files and is not a work directory of llboot", work);
        diag_remedy(diag, "give --work a new or empty folder");
        return EXIT_BAD_INPUT;
    }
    if (!folder_make(work, diag))
        return EXIT_JOB_FAILED;
    int owner = open(path_join(work, LOCK_FILE), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (owner < 0) {
        diag_errno(diag, "write to", work);
        return EXIT_JOB_FAILED;
    }
    if (!byte_is_free(owner, OWNER_BYTE, F_OFD_SETLK)) {
        diag_error(diag, NULL, "%s is in use by llboot, %s", work, recorded_holder(work));
        diag_remedy(diag, "wait for it, stop it, or give --work another folder");
        return EXIT_JOB_FAILED;
    }
    return record_holder(owner, work, diag) && wait_for_orphans(work, diag) ? EXIT_OK
                                                                            : EXIT_JOB_FAILED;
}

bool workdir_equip(json_object *plan, struct diag *diag)
{
    const char *work = json_text(plan, "work");
    struct launcher_settings settings = {
        .budget = {work, (long)json_int(plan, "jobs"), json_int(plan, "memory")},
        .source = json_text(plan, "source"),
        .llvm = json_text(plan, "llvm_version"),
    };
    return file_copy("/proc/self/exe", path_join(work, SELF_PATH), 0777, diag) &&
           file_link(path_name(SELF_PATH), path_join(work, LAUNCHER_PATH), diag) &&
           file_write(path_join(work, HOOK_PATH), data_text("stages/hook.cmake"), diag) &&
           launcher_settings_write(&settings, diag) &&
           store_write(path_join(work, PLAN_FILE), plan, diag) &&
           folder_make(path_join(work, "logs"), diag);
}

json_object *workdir_plan(const char *work, struct diag *diag)
{
    if (path_exists(path_join(work, PLAN_FILE)))
        return store_read(path_join(work, PLAN_FILE), "plan", diag);
    diag_error(diag, NULL, "no build has started in %s", work);
    diag_remedy(diag, "run `llboot build`, or name the work directory with --work");
    return NULL;
}

bool workdir_clean(const char *work, bool only_headers, long long *freed, struct diag *diag)
{
    /* The journal goes first and the mark last, so that a clean which is cut short is safe. */
    static const char everything[] =
        "{journal.jsonl,stage[1-3],source,compare,tests,batches,crashes,logs,bin,"
        "{plan,launcher,progress,compare,results,verdict,installed,verify}.json{,.*.tmp}," LOCK_FILE
        "}";
    struct strings paths =
        path_glob(work, only_headers ? "stage[1-3]/" PCH_FOLDER "/*.pch" : everything);
    *freed = 0;
    LIST_EACH (path, paths) {
        *freed += folder_disk_usage(*path);
        if (!tree_remove(*path, diag))
            return false;
    }
    struct strings left = folder_names(work);
    if (!only_headers && left.count)
        diag_note(diag, NULL, "%s is kept, since llboot did not make %s", work,
                  strings_join(left, ", "));
    else if (!only_headers)
        rmdir(work);
    return true;
}

const char *workdir_log(const char *work, const char *step)
{
    return text_format("%s/logs/%s.log", work, step);
}

enum exit_code step_prepare(json_object *plan, json_object *with, struct diag *diag)
{
    (void)plan;
    const char *folder = json_text(with, "folder");
    /* A cache would keep a variable that the recipe has dropped. Objects stay. */
    struct strings stale =
        path_glob(folder, "{.,runtimes/*-bins}/{CMakeCache.txt,CMakeFiles/[0-9]*}");
    strings_add_all(&stale, path_glob(folder, "runtimes/*-stamps/*-configure"));
    bool ok = folder_make(folder, diag);
    LIST_EACH (path, stale)
        ok = ok && tree_remove(*path, diag);

    const char *gcc = json_text(with, "gcc_folder");
    const char *bin = path_join(folder, "bin");
    struct strings flags = STRINGS(text_format("--gcc-install-dir=%s", gcc ? gcc : ""));
    if (ok && gcc && json_flag(with, "flang"))
        ok = driver_config_write(bin, flags, STRINGS("flang"), diag);
    if (json_text(with, "sysroot"))
        strings_add(&flags, text_format("--dyld-prefix=%s", json_text(with, "sysroot")));
    if (ok && gcc)
        ok = driver_config_write(bin, flags, STRINGS("clang", "clang++"), diag);
    return ok ? EXIT_OK : EXIT_JOB_FAILED;
}
