#include "install/manifest.h"

#include "base/data.h"
#include "base/digest.h"
#include "base/map.h"
#include "compare/compare.h"
#include "install/bill.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "os/store.h"
#include "plan/plan.h"
#include "recipe/write.h"
#include "results/latest.h"
#include "source/fetch.h"

#include <string.h>

static void describe_source(json_object *manifest, json_object *plan)
{
    json_object *source = json_put_object(manifest, "source"),
                *patches = json_put_array(manifest, "patches");
    json_object *origin =
        store_peek(text_format("%s" ORIGIN_SUFFIX, json_text(plan, "source")), "origin");
    json_put_text(source, "folder",
                  json_text(json_get(plan_step(plan, "fetch"), "with"), "folder"));
    json_put_int(manifest, "source_date",
                 file_time(path_join(json_text(plan, "source"), "llvm/CMakeLists.txt")) /
                     1000000000);
    json_put_text(source, "archive", json_text(origin, "archive"));
    json_put_text(source, "sha256", json_text(origin, "sha256"));
    json_object *series = json_get(json_get(plan_step(plan, "patch"), "with"), "series");
    JSON_EACH (patch, series) {
        json_object *entry = json_append_object(patches);
        json_put_text(entry, "name", json_text(patch, "name"));
        json_put_text(entry, "sha256",
                      digest_bytes(json_text(patch, "text"), strlen(json_text(patch, "text"))));
    }
}

static void describe_libraries(json_object *manifest, json_object *plan)
{
    json_object *libraries = json_put_array(manifest, "libraries");
    struct strings names = plan_libraries(plan);
    LIST_EACH (name, names) {
        const char *package =
            node_text(node_get(node_get(data_yaml("stages/requirements.yaml"), "libraries"), *name),
                      "pkg_config");
        struct strings choice = json_strings(json_get(plan, "recipe"), *name);
        const char *prefix = choice.count && *choice.items[0] == '/' ? choice.items[0] : NULL;
        struct strings files =
            prefix ? path_glob(prefix, text_format("{lib,lib64,share}/pkgconfig/%s.pc", package))
                   : STRINGS(package);
        json_object *library = json_append_object(libraries);
        json_put_text(library, "name", *name);
        json_put_text(library, "prefix", prefix);
        json_put_text(library, "version",
                      files.count
                          ? process_ask(STRINGS("pkg-config", "--modversion", files.items[0]))
                          : NULL);
    }
}

/* The user's patches are copied, since their own files may change or go. */
static bool write_recipe(const char *root, json_object *manifest, json_object *plan,
                         struct diag *diag)
{
    json_object *recipe = json_parse(json_compact(json_get(plan, "recipe")));
    const char *sum = json_text(json_get(manifest, "source"), "sha256"),
               *path = path_join(root, RECIPE_PATH);
    struct strings own = json_strings(recipe, "patches"), copies = {0};
    JSON_EACH (patch, json_get(json_get(plan_step(plan, "patch"), "with"), "series")) {
        const char *copy =
            text_format("patches/%zu-%s", patch_index + 1, path_name(json_text(patch, "name")));
        if (!strings_have(own, json_text(patch, "name")))
            continue;
        strings_add(&copies, copy);
        if (!file_write(path_join(path_parent(path), copy), json_text(patch, "text"), diag))
            return false;
    }
    if (copies.count)
        json_put_strings(recipe, "patches", copies);
    if (sum)
        json_put_strings(recipe, "sha256", STRINGS(sum));
    json_put(manifest, "recipe", recipe);
    return file_write(path, recipe_from_description(recipe), diag);
}

bool manifest_write(const char *root, json_object *plan, json_object *with, struct diag *diag)
{
    static const char *const from_plan[] = {"llvm_version", "preset",   "triple", "targets", "gpus",
                                            "components",   "switches", "stages", "optimize"};
    static const char *const from_step[] = {
        "batch",      "pch",       "host_cc",   "host_version",
        "clang_root", "cuda_path", "rocm_path", "device_architectures",
        "host_cxx",   "cmake",     "ninja",     "python",
        "sysroot"};
    const char *work = json_text(plan, "work");
    json_object *manifest = store_new("manifest");
    json_put_text(manifest, "llboot_version", LLBOOT_VERSION);
    for (size_t i = 0; i < COUNT_OF(from_plan); i++)
        json_put(manifest, from_plan[i], json_get(plan, from_plan[i]));
    for (size_t i = 0; i < COUNT_OF(from_step); i++)
        json_put(manifest, from_step[i], json_get(with, from_step[i]));
    describe_source(manifest, plan);
    json_put(manifest, "compare",
             plan_step(plan, "compare") ? store_peek(path_join(work, COMPARE_FILE), "compare")
                                        : NULL);
    json_object *judged = json_get(store_peek(path_join(work, VERDICT_FILE), "verdict"), "summary");
    json_put(manifest, "tests", judged);
    json_put_bool(manifest, "installed_anyway",
                  judged && !text_equal(json_text(judged, "verdict"), "pass"));
    describe_libraries(manifest, plan);
    if (!write_recipe(root, manifest, plan, diag) ||
        !file_write(path_join(root, BILL_PATH), json_pretty(bill_of_materials(manifest)), diag))
        return false;
    json_put_strings(manifest, "files", folder_files(root, "__pycache__"));
    return store_write(path_join(root, MANIFEST_PATH), manifest, diag);
}

json_object *manifest_read(const char *prefix)
{
    return store_peek(path_join(prefix, MANIFEST_PATH), "manifest");
}

bool prefix_is_replaceable(const char *prefix, struct diag *diag)
{
    if (path_exists(prefix) && !path_is_folder(prefix)) {
        diag_error(diag, NULL, "the prefix %s is a file", prefix);
        return diag_remedy(diag, "give --prefix a new or empty folder");
    }
    struct strings ours = json_strings(manifest_read(prefix), "files"), foreign = {0};
    struct map is_ours = {0};
    LIST_EACH (file, ours)
        map_put(&is_ours, *file, *file);
    /* llboot-relocate makes this link after the manifest was written. */
    if (file_link_target(path_join(prefix, "bin/ptxas")))
        map_put(&is_ours, "bin/ptxas", "bin/ptxas");
    /* Without a manifest, the top level tells enough: the prefix might be all of /usr. */
    struct strings files = ours.count ? folder_files(prefix, "__pycache__") : folder_names(prefix);
    LIST_EACH (file, files)
        if (!map_get(is_ours, *file) && !text_equal(*file, MANIFEST_PATH))
            strings_add(&foreign, *file);
    if (!foreign.count)
        return true;
    diag_error(diag, NULL, "the prefix %s holds files that llboot did not put there, such as %s",
               prefix, foreign.items[0]);
    return diag_remedy(diag, "move them away, or give --prefix a new or empty folder; an install "
                             "replaces the whole prefix");
}
