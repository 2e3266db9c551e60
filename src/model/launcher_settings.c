#include "model/launcher_settings.h"

#include "model/plan_file.h"
#include "os/path.h"
#include "os/stored.h"

static const struct field launched_stage_fields[] = {
    FIELD(stage, folder),
    FIELD(stage, exact),
    FIELD(stage, by_gcc),
    FIELD(stage, environment),
    FIELD(stage, techniques),
    LIST_FIELD(stage, shortcuts, shortcut_fields),
    {0},
};

static const struct field launcher_settings_fields[] = {
    FIELD(launcher_settings, jobs),
    FIELD(launcher_settings, memory),
    FIELD(launcher_settings, source),
    FIELD(launcher_settings, llvm),
    FIELD(launcher_settings, ccache),
    FIELD(launcher_settings, ccache_store),
    FIELD(launcher_settings, workers),
    LIST_FIELD(launcher_settings, stages, launched_stage_fields),
    {0},
};

struct launcher_settings launcher_settings_of(const struct plan *plan)
{
    return (struct launcher_settings){
        .work = plan->work,
        .jobs = plan->jobs,
        .memory = plan->memory,
        .source = plan->source,
        .llvm = plan->llvm_version,
        .ccache = plan->ccache,
        .ccache_store = plan->ccache_store,
        .workers = plan->workers,
        .stages = {plan->stages.items, plan->stages.count},
    };
}

bool launcher_settings_write(const struct launcher_settings *settings, struct diag *diag)
{
    return stored_write(path_join(settings->work, LAUNCHER_FILE),
                        fields_write(stored_new("launcher"), launcher_settings_fields, settings),
                        diag);
}

struct launcher_settings launcher_settings_read(const char *work)
{
    struct launcher_settings settings = {work};
    fields_read(stored_peek(path_join(work, LAUNCHER_FILE), "launcher"), launcher_settings_fields,
                &settings);
    return settings;
}

const char *launcher_short_name(const struct launcher_settings *settings, const char *path)
{
    path = path_absolute(path, NULL);
    const char *name = path_below(path, path_absolute(".", NULL));
    if (!name && settings->source)
        name = path_below(path, settings->source);
    return name ? name : path;
}
