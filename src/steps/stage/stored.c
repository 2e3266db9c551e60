#include "steps/stage/stored.h"

#include "base/data.h"
#include "engine/store.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/stage/folder.h"
#include "steps/stage/outside.h"
#include "steps/stage/pruned.h"
#include "steps/stage/visit.h"

/* What later stages need of it, by relative names. */
static struct strings products_of(const struct stage *stage)
{
    const struct node *table = data_yaml("stages/store.yaml");
    struct strings kept = node_words(table, "kept"), except = node_words(table, "except"),
                   names = {0};
    LIST_EACH (pattern, kept) {
        struct strings paths = path_glob(stage->folder, *pattern);
        LIST_EACH (path, paths) {
            const char *name = path_below(*path, stage->folder);
            struct strings below =
                file_link_target(*path) ? (struct strings){0} : folder_files(*path, NULL);
            LIST_EACH (file, below)
                strings_add(&names, path_join(name, *file));
            if ((file_link_target(*path) || !path_is_folder(*path)) && !strings_match(except, name))
                strings_add(&names, name);
        }
    }
    return names;
}

void stage_into_store(const struct plan *plan, const struct stage *stage, const char *key,
                      const char *result, struct diag *diag)
{
    struct store_entry entry = {key, text_format("%s of LLVM %s", stage->name, plan->llvm_version),
                                result, .requisites = outside_system_files(stage->folder)};
    struct strings names = products_of(stage);
    LIST_EACH (name, names) {
        const char *target = file_link_target(path_join(stage->folder, *name));
        if (!target || !path_below(target, plan->work))
            continue;
        diag_note(diag, NULL, "%s is not kept in the store: %s is a link into this work directory",
                  entry.title, *name);
        return;
    }
    entry.files = index_of_names(stage->folder, names);
    store_add(plan->store, plan->store_size, entry, stage->folder, diag);
}

const char *stage_from_store(const struct plan *plan, const struct stage *stage, const char *key,
                             struct diag *diag)
{
    struct store_entry entry;
    if (!store_find(plan->store, key, &entry))
        return NULL;
    struct strings old = products_of(stage);
    LIST_EACH (name, old)
        *name = path_join(stage->folder, *name);
    /* Objects that were built here stay, but Ninja must not take these programs for theirs. */
    struct diag failure = {0};
    bool ok =
        visit_recover(stage->folder, plan->source, &failure) &&
        stage_invalidate(stage->folder, (struct invalidation){.all_but_objects = true}, &failure) &&
        tree_remove_all(old, &failure) && store_take(plan->store, &entry, stage->folder, diag) &&
        outside_adopt(stage->folder, &entry.requisites, &failure) &&
        pruned_conclude(stage, entry.result, &failure) && folder_sync(stage->folder, &failure);
    return ok ? entry.result : NULL;
}
