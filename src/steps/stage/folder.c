#include "steps/stage/folder.h"

#include "launcher/depfile.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "steps/stage/graph.h"

#include <string.h>

struct strings stage_builds(const char *stage)
{
    struct strings builds = STRINGS(stage);
    strings_add_all(&builds, path_glob(stage, "runtimes/*-bins"));
    return builds;
}

bool output_is_object(const char *output)
{
    return text_ends(output, ".o") || text_ends(output, ".obj");
}

bool empty_cmake_cache(const char *build, struct diag *diag)
{
    return tree_remove_all(path_glob(build, "{CMakeCache.txt,CMakeFiles/[0-9]*}"), diag);
}

/* The runtimes are configured by CMake runs of their own, each of which leaves a stamp. */
bool stage_forget_cut_settings(const char *stage, struct diag *diag)
{
    struct strings nested = path_glob(stage, "runtimes/*-bins");
    LIST_EACH (build, nested) {
        const char *stem = text_slice(*build, strlen(*build) - strlen("-bins"));
        if (!path_exists(text_format("%s-stamps/%s-configure", stem, path_name(stem))) &&
            !empty_cmake_cache(*build, diag))
            return false;
    }
    return true;
}

bool stage_forget_runtime_settings(const char *stage, struct diag *diag)
{
    return tree_remove_all(path_glob(stage, "runtimes/*-stamps/*-configure"), diag) &&
           stage_forget_cut_settings(stage, diag);
}

bool stage_forget_settings(const char *stage, struct diag *diag)
{
    return stage_forget_runtime_settings(stage, diag) && empty_cmake_cache(stage, diag);
}

struct sweep {
    struct invalidation invalidation;
    struct map changed, added_names, readers;
};

static bool is_affected(const char *path, const void *context)
{
    const struct sweep *sweep = context;
    return map_get(sweep->added_names, path_name(path)) || map_get(sweep->changed, path);
}

static bool is_stale(const char *output, const void *context)
{
    const struct sweep *sweep = context;
    return sweep->invalidation.everything || map_get(sweep->readers, output) ||
           (sweep->invalidation.all_but_objects && !output_is_object(output));
}

bool stage_invalidate(const char *stage, struct invalidation invalidation, struct diag *diag)
{
    struct sweep sweep = {invalidation, .changed = map_of(invalidation.changed)};
    LIST_EACH (path, invalidation.added)
        map_put(&sweep.added_names, path_name(*path), *path);
    struct strings builds = stage_builds(stage);
    LIST_EACH (build, builds) {
        struct ninja_deps deps = ninja_deps_read(*build);
        sweep.readers = ninja_deps_readers(&deps, is_affected, &sweep);
        if (!ninja_log_forget(*build, is_stale, &sweep, diag))
            return false;
    }
    return true;
}

static bool fill_empty_depfiles(const char *build, struct diag *diag)
{
    struct strings depfiles = path_glob(build, "CMakeFiles/d/*.d");
    bool any = false;
    LIST_EACH (path, depfiles)
        any |= file_size(*path) == 0;
    struct graph graph = any ? graph_read_edges(build) : (struct graph){0};
    LIST_EACH (edge, graph.edges) {
        const char *path = edge->depfile ? path_absolute(edge->depfile, build) : NULL;
        if (path && file_size(path) == 0 &&
            !file_write(path, depfile_text(edge->outputs.items[0], (struct strings){0}), diag))
            return false;
    }
    return true;
}

bool stage_fill_empty_depfiles(const char *stage, struct diag *diag)
{
    struct strings builds = stage_builds(stage);
    LIST_EACH (build, builds)
        if (!fill_empty_depfiles(*build, diag))
            return false;
    return true;
}

bool stage_remove_dead_outputs(const char *stage, const char *ninja, struct diag *diag)
{
    if (!path_exists(path_join(stage, ".ninja_log")))
        return true;
    struct outcome outcome =
        process_capture(&(struct command){.argv = STRINGS(ninja, "-C", stage, "-t", "cleandead")});
    return outcome.status == 0 ||
           diag_error(diag, NULL, "Ninja cannot remove its dead outputs in %s:\n%s", stage,
                      text_trim(outcome.output));
}
