#include "compile/settings.h"

#include "os/path.h"
#include "os/store.h"

#define SETTINGS_FILE "launcher.json"

bool launcher_settings_write(const struct launcher_settings *settings, struct diag *diag)
{
    json_object *stored = store_new("launcher");
    json_put_int(stored, "jobs", settings->budget.jobs);
    json_put_int(stored, "memory", settings->budget.memory);
    json_put_text(stored, "source", settings->source);
    json_put_text(stored, "llvm", settings->llvm);
    json_put_text(stored, "throwaway_gcc", settings->throwaway_gcc);
    json_put_text(stored, "instrumented", settings->instrumented);
    json_put_text(stored, "fat_lto", settings->fat_lto);
    json_put_bool(stored, "shared", settings->shared);
    json_put_bool(stored, "spread", settings->spread);
    json_put_bool(stored, "ccache", settings->ccache);
    json_put_text(stored, "ccache_store", settings->ccache_store);
    json_put_strings(stored, "environment", settings->environment);
    json_put_strings(stored, "workers", settings->workers);
    return store_write(path_join(settings->budget.work, SETTINGS_FILE), stored, diag);
}

struct launcher_settings launcher_settings_read(const char *work)
{
    json_object *stored = store_peek(path_join(work, SETTINGS_FILE), "launcher");
    return (struct launcher_settings){
        .budget = {work, (long)json_int(stored, "jobs"), json_int(stored, "memory")},
        .source = json_text(stored, "source"),
        .llvm = json_text(stored, "llvm"),
        .throwaway_gcc = json_text(stored, "throwaway_gcc"),
        .instrumented = json_text(stored, "instrumented"),
        .fat_lto = json_text(stored, "fat_lto"),
        .shared = json_flag(stored, "shared"),
        .spread = json_flag(stored, "spread"),
        .ccache = json_flag(stored, "ccache"),
        .ccache_store = json_text(stored, "ccache_store"),
        .environment = json_strings(stored, "environment"),
        .workers = json_strings(stored, "workers"),
    };
}

long worker_jobs(const char *worker)
{
    long jobs;
    return text_to_count(path_name(worker), &jobs) ? jobs : 0;
}

const char *launcher_short_name(const struct launcher_settings *settings, const char *path)
{
    path = path_absolute(path, NULL);
    const char *name = path_below(path, path_absolute(".", NULL));
    if (!name && settings->source)
        name = path_below(path, settings->source);
    return name ? name : path;
}
