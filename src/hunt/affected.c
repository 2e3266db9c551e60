#include "hunt/affected.h"

#include "model/reach.h"
#include "os/path.h"

#include <string.h>

static void add_with_folders(struct map *paths, const char *path)
{
    for (; !map_get(*paths, path) && !text_equal(path, "/"); path = path_parent(path))
        map_put(paths, path, path);
}

static void note_outputs(struct change *change, const struct workbench *bench, struct strings whole)
{
    change->outputs = graph_reached_from(&bench->graph, whole);
    struct strings outputs = map_keys(change->outputs);
    LIST_EACH (output, outputs) {
        const struct edge *edge = map_get(bench->graph.maker, *output);
        if (!edge || text_equal(edge->rule, "phony"))
            continue;
        change->is_built = true;
        change->in_doubt |= text_equal(*output, "build.ninja");
        add_with_folders(&change->paths, path_absolute(*output, bench->graph.folder));
        /* A driver finds its own headers, and a test a plugin, with no whole path. */
        if (text_starts(*output, "lib/clang/"))
            map_put(&change->outputs, "bin/clang", *output);
        if (strstr(*output, ".so"))
            map_put(&change->names, path_name(*output), *output);
    }
}

struct change change_of(const struct workbench *bench, struct strings files,
                        struct described_tests tests)
{
    struct change change = {files};
    struct strings whole = {0};
    LIST_EACH (test, tests)
        map_put(&change.test_files, test->file, test);
    LIST_EACH (file, files) {
        const char *path = path_join(bench->plan->source, *file);
        bool is_test_data = path_is_of_kind(*file, "tests"),
             compiled = path_is_of_kind(*file, "compiled");
        strings_add(&whole, path);
        add_with_folders(&change.paths, path);
        map_put(&change.names, path_name(path), path);
        /* What a deleted source file went into is no longer in the graph. */
        change.in_doubt |=
            !cmake_ignores(*file) || (compiled && !is_test_data && !path_exists(path));
        if (is_test_data && !map_get(change.test_files, path))
            strings_add(&change.strays, path);
    }
    note_outputs(&change, bench, whole);
    return change;
}

static bool has_any(struct map set, struct strings keys)
{
    LIST_EACH (key, keys)
        if (map_get(set, *key))
            return true;
    return false;
}

/* Any test of its suite may read such a file through another. A unit test's program tells of its
 * code. */
static bool has_stray(const struct change *change, const struct described_test *test)
{
    LIST_EACH (stray, change->strays)
        if (test_is_shard(test->name)
                ? strstr(*stray, "/unittests/") && !path_is_of_kind(*stray, "compiled")
                : path_below(*stray, test->root) != NULL)
            return true;
    return false;
}

bool change_reaches(const struct change *change, const struct workbench *bench,
                    const struct described_test *test)
{
    if (change->in_doubt || strings_have(test->words, "*") || map_get(change->paths, test->file) ||
        has_any(change->paths, test->paths) || has_any(change->names, test->included) ||
        has_any(change->names, test->words) || has_stray(change, test))
        return true;
    if (!change->is_built)
        return false;
    void *scope = mem_scope_begin();
    bool reached = has_any(change->outputs, workbench_tools_of(bench, test));
    mem_scope_end(scope);
    return reached;
}

/* llvm/lib/Target/X86/X86ISelLowering.cpp speaks for CodeGen/X86/, and InstCombineShifts.cpp for
 * InstCombine/shift.ll. */
int change_affinity(const struct change *change, const struct described_test *test)
{
    enum { ITSELF = 1000, FOLDER = 10, MOST_FILES = 50, SHORTEST_WORD = 3 };
    if (map_get(change->paths, test->file))
        return ITSELF;
    void *scope = mem_scope_begin();
    struct strings folders =
                       text_split(path_parent(test->name + test_suite_length(test->name)), " :/"),
                   words = text_split(
                       text_slice(path_name(test->name), strcspn(path_name(test->name), ".")),
                       "-_");
    int score = 0;
    for (size_t i = 0; i < change->files.count && i < MOST_FILES; i++) {
        const char *file = change->files.items[i];
        LIST_EACH (folder, folders)
            score += strstr(file, text_format("/%s/", *folder)) ? FOLDER : 0;
        LIST_EACH (word, words)
            score += strlen(*word) >= SHORTEST_WORD && strcasestr(path_name(file), *word);
        /* A back end's files are mostly tested under CodeGen. */
        score += score >= FOLDER && strstr(file, "/Target/") && strings_have(folders, "CodeGen")
                     ? FOLDER
                     : 0;
    }
    mem_scope_end(scope);
    return score;
}
