#include "steps/stage/outside.h"

#include "launcher/link.h"
#include "os/file.h"
#include "os/index.h"
#include "os/path.h"
#include "steps/stage/folder.h"
#include "steps/stage/ninja_log.h"

#include <string.h>

#define INDEX_FILE "llboot-outside.index"
#define TOOLCHAIN_FILE "llboot-toolchain.txt"

enum mention { AS_INPUT, AS_SEARCHED_FOLDER, AS_ARGUMENT, MENTIONS };

struct findings {
    const char *stage, *tree, *work;
    struct map seen[MENTIONS];
    struct strings files, headers, folders;
};

/* Of the work directory, only other stages' files count. */
static bool is_outside(const struct findings *findings, const char *path)
{
    const char *in_work = path_below(path, findings->work);
    return *path == '/' && !path_below(path, findings->stage) &&
           !path_below(path, findings->tree) && (!in_work || text_starts(in_work, "stage")) &&
           !path_below(path, "/dev") && !path_below(path, "/proc");
}

/* A command may as well write a file that it names, so of those only programs count. */
static void add_named(struct findings *findings, const char *path, enum mention mention)
{
    struct stat status;
    if (!is_outside(findings, path) || map_get(findings->seen[mention], path))
        return;
    path = text_copy(path);
    map_put(&findings->seen[mention], path, path);
    if (mention == AS_SEARCHED_FOLDER)
        strings_add(&findings->folders, path);
    else if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
             (mention == AS_INPUT || status.st_mode & S_IXUSR))
        strings_add(&findings->files, path);
}

static bool follows(const char *c, const char *line, const char *text)
{
    return (size_t)(c - line) >= strlen(text) && text_starts(c - strlen(text), text);
}

/* Every word that is a whole path, as Ninja or the shell quotes it. */
static void add_from_line(struct findings *findings, const char *line, struct buffer *word)
{
    for (const char *c = line; (c = strchr(c, '/')); c += strcspn(c, " ")) {
        bool quoted = follows(c, line, "\"");
        const char *start = c - quoted;
        enum mention mention = AS_ARGUMENT;
        if (follows(start, line, " -I") || follows(start, line, "-isystem "))
            mention = AS_SEARCHED_FOLDER;
        else if (follows(start, line, "=") ||
                 (follows(start, line, " ") && text_starts(line, "build ")))
            mention = AS_INPUT;
        else if (!follows(start, line, " "))
            continue;
        buffer_clear(word);
        for (; *c && !strchr(quoted ? "\"" : " :;", *c); c++) {
            c += *c == '$' && c[1];
            buffer_add_bytes(word, c, 1);
        }
        add_named(findings, word->data, mention);
    }
}

static void add_from_rules(struct findings *findings, const char *path)
{
    char *text = file_read(path, NULL), *cursor = text;
    struct buffer word = {0};
    for (const char *line; (line = text_next_line(&cursor));)
        add_from_line(findings, line, &word);
    mem_free(text);
}

static void add_compilers_own_folders(struct findings *findings, const char *build)
{
    struct strings files = path_glob(build, "CMakeFiles/[0-9]*/CMake{C,CXX}Compiler.cmake");
    LIST_EACH (file, files) {
        const char *text = file_read(*file, NULL), *opening = "_IMPLICIT_INCLUDE_DIRECTORIES \"",
                   *list = text ? strstr(text, opening) : NULL;
        list = list ? list + strlen(opening) : "";
        struct strings folders = text_split(text_slice(list, strcspn(list, "\"")), ";");
        LIST_EACH (folder, folders)
            add_named(findings, *folder, AS_SEARCHED_FOLDER);
    }
}

static struct strings discover(const char *stage, const char *tree)
{
    struct findings findings = {stage, tree, path_parent(stage)};
    struct strings builds = stage_builds(stage);
    LIST_EACH (build, builds) {
        struct ninja_deps deps = ninja_deps_read(*build);
        LIST_EACH (path, deps.paths)
            if (is_outside(&findings, *path))
                strings_add(&findings.headers, *path);
        struct strings linked = link_inputs(*build);
        LIST_EACH (path, linked)
            add_named(&findings, *path, AS_INPUT);
        add_from_rules(&findings, path_join(*build, "build.ninja"));
        add_from_rules(&findings, path_join(*build, "CMakeFiles/rules.ninja"));
        add_compilers_own_folders(&findings, *build);
    }
    strings_add_all(&findings.files, findings.headers);
    /* A header could also appear in any other folder that is searched. */
    LIST_EACH (header, findings.headers) {
        LIST_EACH (home, findings.folders) {
            const char *name = path_below(*header, *home);
            for (size_t i = 0; name && i < findings.folders.count; i++)
                strings_add(&findings.files, path_join(findings.folders.items[i], name));
        }
    }
    return findings.files;
}

bool outside_record(const char *stage, const char *tree, long long since, struct diag *diag)
{
    struct index known = index_load(path_join(stage, INDEX_FILE));
    struct strings paths = discover(stage, tree);
    strings_add_all(&paths, index_paths(&known));
    struct index now = index_of_paths(paths, &known);
    LIST_EACH (entry, now) {
        const struct index_entry *old = index_find(&known, entry->path);
        if (old && !index_entries_match(old, entry))
            *entry = *old;
        else if (!old && entry->kind != ENTRY_ABSENT && entry->changed > since)
            *entry = (struct index_entry){entry->path};
    }
    return index_save(path_join(stage, INDEX_FILE), &now, diag);
}

const char *outside_outdated(const char *stage)
{
    const char *stamp = file_read(path_join(stage, TOOLCHAIN_FILE), NULL);
    if (!stamp || !text_starts(stamp, text_format("%s\n", stage)))
        return "the stage was moved or emptied";
    struct index known = index_load(path_join(stage, INDEX_FILE)),
                 now = index_of_paths(index_paths(&known), &known);
    struct strings changed = index_changes(&known, &now);
    return changed.count ? text_format("%s changed", strings_summary(changed)) : NULL;
}

struct index outside_system_files(const char *stage)
{
    struct index known = index_load(path_join(stage, INDEX_FILE)), system = {0};
    const char *work = path_parent(stage), *real = path_real(work);
    LIST_EACH (entry, known)
        if (!path_below(entry->path, work) && !path_below(entry->path, real))
            *LIST_ADD(system) = *entry;
    return system;
}

bool outside_adopt(const char *stage, const struct index *files, struct diag *diag)
{
    struct index known = index_load(path_join(stage, INDEX_FILE)), all = {0};
    LIST_EACH (entry, known)
        *LIST_ADD(all) = *entry;
    LIST_EACH (entry, *files)
        if (!index_find(&known, entry->path))
            *LIST_ADD(all) = *entry;
    index_sort(&all);
    return index_save(path_join(stage, INDEX_FILE), &all, diag);
}

bool outside_catch_up(const char *stage, const char *tree, const char *toolchain,
                      struct strings tools, struct diag *diag)
{
    const char *path = path_join(stage, INDEX_FILE), *stamp = path_join(stage, TOOLCHAIN_FILE);
    struct index known = index_load(path), now = index_of_paths(index_paths(&known), &known);
    toolchain = text_format("%s\n%s", stage, toolchain);
    struct invalidation invalidation = {index_changes(&known, &now)};
    LIST_EACH (changed, invalidation.changed)
        if (index_find(&known, *changed)->kind == ENTRY_ABSENT)
            strings_add(&invalidation.added, *changed);
    invalidation.all_but_objects = invalidation.changed.count > 0;
    invalidation.everything = !known.count || !text_equal(file_read(stamp, NULL), toolchain);
    /* Read before the sweep, so that a later change is still one. */
    if (!invalidation.everything)
        strings_add_all(&tools, discover(stage, tree));
    now = index_of_paths(tools, &now);
    return (!(invalidation.everything || invalidation.changed.count) ||
            stage_invalidate(stage, invalidation, diag)) &&
           index_save(path, &now, diag) && file_write(stamp, toolchain, diag);
}

const char *outside_digest(const char *stage)
{
    struct index known = index_load(path_join(stage, INDEX_FILE));
    const char *toolchain = file_read(path_join(stage, TOOLCHAIN_FILE), NULL);
    return digest_short(text_format("%s %s", index_digest(&known), toolchain ? toolchain : ""));
}
