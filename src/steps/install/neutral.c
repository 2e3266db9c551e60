#include "steps/install/neutral.h"

#include "base/digest.h"
#include "model/layout.h"
#include "model/plan_file.h"
#include "os/file.h"
#include "os/path.h"
#include "recipe/options.h"
#include "recipe/write.h"
#include "steps/install/bill.h"

#include <string.h>

#define SOURCE_NAME "llvm-project"

/* llboot-relocate fills these lines in again, and the files find their own folder meanwhile. */
static const char *const root_lines[][3] = {
    {"share/llboot/env.sh", "llvm_root=", "''"},
    {"share/llboot/lmod/*", "local root = ", "\"\""},
    {"share/llboot/modulefiles/*", "set root ", "\"\""},
};

static const char *without_root(const char *text, const char *start, const char *nothing)
{
    const char *line = strstr(text, text_format("\n%s", start)),
               *end = line ? strchr(line + 1, '\n') : NULL;
    return end ? text_format("%.*s\n%s%s%s", (int)(line - text), text, start, nothing, end) : text;
}

static const char *without_toolkits(const char *text)
{
    struct buffer kept = {0};
    char *cursor = text_copy(text);
    for (const char *line; (line = text_next_line(&cursor));)
        if (!text_starts(line, "--cuda-path=") && !text_starts(line, "--rocm-path="))
            buffer_format(&kept, "%s\n", line);
    return buffer_text(&kept);
}

/* Replaces a folder in the JSON strings of `text`. */
static const char *renamed(const char *text, const char *folder, const char *name)
{
    const char *quoted = json_compact(json_adopt(json_object_new_string(folder))),
               *bare = text_slice(quoted + 1, strlen(quoted) - 2);
    text = text_replace(text, text_format("%s/", bare), text_format("%s/", name));
    return text_replace(text, quoted, text_format("\"%s\"", name));
}

/* NULL for a file that names no folder. */
static const char *neutral_text(const char *prefix, const char *name, json_object *manifest,
                                bool standalone)
{
    for (size_t i = 0; i < COUNT_OF(root_lines); i++) {
        const char *text = strings_match(STRINGS(root_lines[i][0]), name)
                               ? file_read(path_join(prefix, name), NULL)
                               : NULL;
        if (text)
            return without_root(text, root_lines[i][1], root_lines[i][2]);
    }
    bool is_spacks = text_equal(name, "share/llboot/spack.yaml");
    const char *text = is_spacks || (standalone && strings_match(STRINGS("bin/*.cfg"), name))
                           ? file_read(path_join(prefix, name), NULL)
                           : NULL;
    return !text       ? NULL
           : is_spacks ? renamed(text, json_text(manifest, "prefix"), "PREFIX")
                       : without_toolkits(text);
}

/* The user's own files keep their names, and are then looked for beside the recipe. */
static void forget_inputs(json_object *manifest)
{
    static const enum option_id files[] = {OPT_SOURCE, OPT_KNOWN, OPT_BASELINE, OPT_PROFILE,
                                           OPT_TRAIN};
    json_object *recipe = json_get(manifest, "recipe"), *source = json_get(manifest, "source");
    json_object_object_del(recipe, options[OPT_PREFIX].key);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct strings paths = json_strings(recipe, options[files[i]].key);
        LIST_EACH (path, paths)
            if (**path == '/')
                *path = files[i] == OPT_SOURCE && !json_text(source, "sha256") ? SOURCE_NAME
                                                                               : path_name(*path);
        if (paths.count)
            json_put_strings(recipe, options[files[i]].key, paths);
    }
    if (json_text(source, "folder"))
        json_put_text(source, "folder", SOURCE_NAME);
    JSON_EACH (patch, json_get(manifest, "patches"))
        json_put_text(patch, "name", path_name(json_text(patch, "name")));
}

static json_object *neutral_manifest(json_object *manifest, json_object *run)
{
    const char *work = path_parent(json_text(json_at(json_get(manifest, "stages"), 0), "folder"));
    json_put_text(run, "work", work);
    json_put(run, "prefix", json_get(manifest, "prefix"));
    json_put(run, "source", json_get(manifest, "source"));
    json_put(run, "tests", json_get(manifest, "tests"));
    json_object *copy = json_parse(renamed(renamed(json_compact(manifest), work, "WORK"),
                                           json_text(manifest, "prefix"), "PREFIX"));
    struct strings restored = {0};
    JSON_EACH (stage, json_get(copy, "stages")) {
        if (json_flag(stage, "from_store"))
            strings_add(&restored, path_name(json_text(stage, "folder")));
        json_object_object_del(stage, "from_store");
    }
    json_put_strings(run, "from_store", restored);
    const char *verdict = json_text(json_get(manifest, "tests"), "verdict");
    if (verdict)
        json_put_text(json_put_object(copy, "tests"), "verdict", verdict);
    forget_inputs(copy);
    return copy;
}

struct neutral neutral_of(const char *prefix, json_object *manifest)
{
    struct neutral neutral = {.run = json_new()};
    /* The files of 0.1.0 cannot find their own folder, and so stay as they are. */
    bool is_old = !json_get(manifest, "sha256"),
         standalone = strings_have(json_strings(manifest, "switches"), options[OPT_STANDALONE].key);
    json_object *packed = is_old ? manifest : neutral_manifest(manifest, neutral.run),
                *digests = json_get(packed, "sha256");
    struct strings listed = json_strings(manifest, "files");
    LIST_EACH (name, listed) {
        const char *text = is_old ? NULL : neutral_text(prefix, *name, manifest, standalone);
        if (text)
            map_put(&neutral.texts, *name, text);
        if (standalone && text_equal(*name, PTXAS_LINK))
            json_object_object_del(digests, *name);
        else
            strings_add(&neutral.files, *name);
    }
    json_put_strings(packed, "files", neutral.files);
    map_put(&neutral.texts, RECIPE_PATH,
            recipe_from_description(choices_from_json(json_get(packed, "recipe"))));
    if (!is_old) {
        json_object *described = json_parse(json_compact(packed));
        json_object_object_del(described, "sha256"); /* which are not known yet */
        map_put(&neutral.texts, BILL_PATH, json_pretty(bill_of_materials(described)));
        struct strings names = map_keys(neutral.texts);
        LIST_EACH (name, names) {
            const char *text = map_get(neutral.texts, *name);
            json_put_text(digests, *name, digest_bytes(text, strlen(text)));
        }
    }
    map_put(&neutral.texts, MANIFEST_PATH, json_pretty(packed));
    strings_add(&neutral.files, MANIFEST_PATH);
    strings_sort(&neutral.files);
    return neutral;
}
