#include "steps/install/manifest.h"

#include "base/digest.h"
#include "engine/journal.h"
#include "model/layout.h"
#include "model/plan_file.h"
#include "model/requirements.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/stored.h"
#include "recipe/secrets.h"
#include "recipe/write.h"
#include "steps/install/bill.h"
#include "steps/install/needs.h"
#include "steps/prefix/site.h"

#include <string.h>

static void describe_source(json_object *manifest, const struct plan *plan)
{
    json_object *source = json_put_object(manifest, "source"),
                *patches = json_put_array(manifest, "patches");
    json_object *tree = stored_peek(path_join(plan->work, TREE_FILE), "tree"),
                *origin = json_get(tree, "origin");
    json_put_text(source, "folder", plan->sources.commit ? NULL : plan->sources.folder);
    json_put_text(source, "commit", json_text(tree, "commit"));
    json_put_bool(source, "modified", json_text(tree, "commit") && json_flag(tree, "modified"));
    json_put_int(manifest, "source_date", json_int(tree, "source_date"));
    json_put_text(source, "tree", json_text(tree, "digest"));
    json_put_text(source, "archive", json_text(origin, "archive"));
    json_put_text(source, "sha256", json_text(origin, "sha256"));
    LIST_EACH (patch, plan->sources.patches) {
        if (patch->shipped && strings_have(json_strings(tree, "patches_left_out"), patch->name))
            continue;
        json_object *entry = json_append_object(patches);
        json_put_text(entry, "name", patch->name);
        json_put_text(entry, "sha256", digest_bytes(patch->text, strlen(patch->text)));
    }
}

static void describe_stages(json_object *manifest, const struct plan *plan)
{
    static const struct field fields[] = {
        FIELD(stage, number),
        FIELD(stage, folder),
        FIELD(stage, cc),
        FIELD(stage, cxx),
        FIELD(stage, by_gcc),
        FIELD(stage, projects),
        FIELD(stage, runtimes),
        FIELD(stage, batch),
        FIELD(stage, pch),
        FIELD(stage, cmake),
        {0},
    };
    struct journal journal;
    journal_read(&journal, plan->work, &(struct diag){0});
    json_object *stages = json_put_array(manifest, "stages");
    LIST_EACH (stage, plan->stages)
        if (!stage->instrumented)
            json_put_bool(fields_write(json_append_object(stages), fields, stage), "from_store",
                          journal_history(&journal, plan_step_of(plan, STEP_BUILD, stage->name)->id)
                              .last.from_store);
}

static void describe_libraries(json_object *manifest, const struct plan *plan)
{
    json_object *libraries = json_put_array(manifest, "libraries");
    struct strings names = plan_libraries(plan);
    LIST_EACH (name, names) {
        const struct node *known = requirement("libraries", *name);
        struct strings variables = node_keys(node_get(known, "static"));
        const char *package = node_text(known, "pkg_config"),
                   *archive = variables.count
                                  ? pairs_get(plan_last_stage(plan)->cmake, variables.items[0])
                                  : NULL;
        struct strings choice = json_strings(json_get(manifest, "recipe"), *name);
        const char *prefix = choice.count && *choice.items[0] == '/' ? choice.items[0] : NULL;
        struct strings files =
            archive  ? path_glob(path_parent(archive), text_format("pkgconfig/%s.pc", package))
            : prefix ? path_glob(prefix, text_format("{lib,lib64,share}/pkgconfig/%s.pc", package))
                     : STRINGS(package);
        json_object *library = json_append_object(libraries);
        json_put_text(library, "name", *name);
        json_put_text(library, "prefix", prefix);
        json_put_bool(library, "static", archive != NULL);
        json_put_text(library, "version",
                      files.count
                          ? process_ask(STRINGS("pkg-config", "--modversion", files.items[0]))
                          : NULL);
    }
}

/* The user's patches are copied, since their own files may change or go. */
static bool write_recipe(const char *root, json_object *manifest, const struct plan *plan,
                         struct diag *diag)
{
    json_object *recipe = json_get(manifest, "recipe");
    const char *sum = json_text(json_get(manifest, "source"), "sha256"),
               *path = path_join(root, RECIPE_PATH);
    struct strings own = json_strings(recipe, "patches"), copies = {0};
    LIST_EACH (patch, plan->sources.patches) {
        const char *copy =
            text_format("patches/%zu-%s", (size_t)(patch - plan->sources.patches.items) + 1,
                        path_name(patch->name));
        if (!strings_have(own, patch->name))
            continue;
        strings_add(&copies, copy);
        if (!file_write(path_join(path_parent(path), copy), patch->text, diag))
            return false;
    }
    if (copies.count)
        json_put_strings(recipe, "patches", copies);
    if (sum)
        json_put_strings(recipe, "sha256", STRINGS(sum));
    return file_write(path, recipe_from_description(choices_from_json(recipe)), diag);
}

static bool describe_files(json_object *manifest, const char *root, const char *work,
                           struct diag *diag)
{
    struct index index;
    if (!index_scan(&index, root, INDEX_AS_IT_IS, &(struct index){0}, diag))
        return false;
    struct strings programs = {0}, files = index_paths(&index);
    strings_sort(&files);
    json_put_strings(manifest, "files", files);
    json_object *digests = json_put_object(manifest, "sha256");
    LIST_EACH (entry, index) {
        json_put_text(digests, entry->path, entry->digest);
        if (entry->kind == ENTRY_PROGRAM)
            strings_add(&programs, entry->path);
    }
    json_put_strings(manifest, "programs", programs);
    return index_save(path_join(work, PREFIX_INDEX), &index, diag);
}

bool manifest_write(const char *root, const struct plan *plan, struct diag *diag)
{
    static const char *const from_plan[] = {"llvm_version", "preset",     "triple",   "targets",
                                            "gpus",         "components", "switches", "optimize",
                                            "prefix",       "recipe",     "cpu",      "variant"};
    static const char *const from_installation[] = {
        "batch",      "pch",       "host_cc",     "host_version",
        "clang_root", "cuda_path", "rocm_path",   "device_architectures",
        "host_cxx",   "cmake",     "ninja",       "python",
        "sysroot",    "glibc",     "distribution"};
    const char *work = plan->work;
    json_object *manifest = stored_new("manifest");
    json_put_text(manifest, "llboot_version", LLBOOT_VERSION);
    json_object *whole = plan_to_json(plan);
    for (size_t i = 0; i < COUNT_OF(from_plan); i++)
        json_put(manifest, from_plan[i], json_get(whole, from_plan[i]));
    for (size_t i = 0; i < COUNT_OF(from_installation); i++)
        json_put(manifest, from_installation[i],
                 json_get(json_get(whole, "installation"), from_installation[i]));
    describe_stages(manifest, plan);
    json_put_text(manifest, "cpu_level", needs_cpu(manifest, plan_last_stage(plan)->cc));
    describe_source(manifest, plan);
    json_put(manifest, "compare",
             plan_step_of(plan, STEP_COMPARE, NULL)
                 ? stored_peek(path_join(work, COMPARE_FILE), "compare")
                 : NULL);
    json_object *judged =
        json_get(stored_peek(path_join(work, VERDICT_FILE), "verdict"), "summary");
    json_put(manifest, "tests", judged);
    json_put_bool(manifest, "installed_anyway",
                  judged && !text_equal(json_text(judged, "verdict"), "pass"));
    describe_libraries(manifest, plan);
    manifest = manifest_without_secrets(manifest);
    if (!write_recipe(root, manifest, plan, diag) ||
        !file_write(path_join(root, BILL_PATH), json_pretty(bill_of_materials(manifest)), diag))
        return false;
    return describe_files(manifest, root, work, diag) &&
           stored_write(path_join(root, MANIFEST_PATH), manifest, diag);
}
