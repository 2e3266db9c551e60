#include "install/manifest.h"

#include "base/digest.h"
#include "base/map.h"
#include "compare/compare.h"
#include "os/file.h"
#include "os/path.h"
#include "os/store.h"
#include "plan/plan.h"
#include "results/write.h"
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

bool manifest_write(const char *root, json_object *plan, json_object *with, struct diag *diag)
{
    static const char *const from_plan[] = {"llvm_version", "preset",     "triple", "targets",
                                            "gpus",         "components", "stages"};
    static const char *const from_step[] = {
        "batch",      "pch",       "host_cc",   "host_version",
        "clang_root", "cuda_path", "rocm_path", "device_architectures"};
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
    json_put_strings(manifest, "files", folder_files(root, NULL));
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
