/* `llboot list`: a user's work directories and installs. */
#include "cli/commands.h"

#include "base/table.h"
#include "base/units.h"
#include "engine/lock.h"
#include "engine/places.h"
#include "host/host.h"
#include "os/path.h"
#include "os/stored.h"
#include "steps/prefix/previous.h"

/* Plans and manifests have these members alike. */
static void add_place(json_object *list, const char *kind, const char *folder, json_object *stored,
                      long long bytes)
{
    struct strings cpu = json_strings(json_get(stored, "recipe"), "cpu");
    json_object *entry = json_append_object(list);
    json_put_text(entry, "kind", kind);
    json_put_text(entry, "path", folder);
    json_put_text(entry, "llvm_version", json_text(stored, "llvm_version"));
    json_put_text(entry, "preset", json_text(stored, "preset"));
    json_put_text(entry, "cpu", cpu.count ? cpu.items[0] : "generic");
    json_put_int(entry, "bytes", bytes);
}

static void add_install(json_object *list, const char *kind, const char *cache, const char *folder)
{
    const char *path = path_join(folder, MANIFEST_PATH);
    json_object *manifest = stored_peek(path, "manifest");
    if (manifest)
        add_place(list, kind, folder, manifest, places_size(cache, folder, path_parent(folder)));
}

enum exit_code command_list(const struct arguments *arguments, struct diag *diag)
{
    (void)diag;
    const char *cache = host_cache(&arguments->flags);
    json_object *result = json_new(), *list = json_put_array(result, "places");
    struct strings folders = places_all(cache);
    LIST_EACH (folder, folders) {
        json_object *plan = stored_peek(path_join(*folder, PLAN_FILE), "plan");
        if (plan)
            add_place(list, lock_holder(*folder) ? "work, in use" : "work", *folder, plan,
                      places_size(cache, *folder, path_join(*folder, BUSY_FILE)));
        add_install(list, "install", cache, *folder);
        add_install(list, "replaced install", cache, previous_path(*folder));
    }
    struct table table = {.align = "llllrl"};
    TABLE_ROW(table, "kind", "LLVM", "preset", "CPU", "size", "path");
    JSON_EACH (entry, list)
        TABLE_ROW(table, json_text(entry, "kind"), json_text(entry, "llvm_version"),
                  json_text(entry, "preset"), json_text(entry, "cpu"),
                  size_text(json_int(entry, "bytes")), json_text(entry, "path"));
    struct buffer text = {0};
    table_render(&table, false, &text);
    fputs(json_flag(arguments->own, "json") ? json_pretty(result)
          : json_count(list)                ? text.data
                                            : "there is no work directory and no install\n",
          stdout);
    return EXIT_OK;
}
