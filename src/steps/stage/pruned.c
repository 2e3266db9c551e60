#include "steps/stage/pruned.h"

#include "os/file.h"
#include "os/path.h"

#include <unistd.h>

#define COMPLETED_PATH "bin/llboot-completed"
/* A second name of the pruned clang, which ends in the result that it belongs to. */
#define PRUNED_PREFIX "bin/llboot-pruned-"

const char *pruned_misses(const struct plan *plan)
{
    struct strings misses = {0};
    LIST_EACH (stage, plan->stages)
        strings_add_all(&misses, STRINGS(file_read(path_join(stage->folder, MISSED_PATH), NULL)));
    return strings_join(misses, "");
}

const char *pruned_outdated(const struct stage *stage)
{
    return file_size(path_join(stage->folder, MISSED_PATH)) > 0 &&
                   !path_exists(path_join(stage->folder, COMPLETED_PATH))
               ? "it needs a part that it had left out"
               : NULL;
}

/* Another clang would have the next stage start over. So the pruned one gets its place back, and
 * from now on starts the whole one, which has the same source and settings. */
bool pruned_conclude(const struct stage *stage, const char *result, struct diag *diag)
{
    long long missed = file_size(path_join(stage->folder, MISSED_PATH));
    const char *clang = path_real(path_join(stage->folder, "bin/clang")),
               *pruned = text_format("%s/" PRUNED_PREFIX "%s", stage->folder, result);
    if (missed < 0 || !clang)
        return true;
    const char *whole = text_format("%s/" WHOLE_PREFIX "%s", path_parent(clang), path_name(clang));
    if (missed && path_exists(pruned) && !file_equal(pruned, clang) &&
        !(file_rename(clang, whole, diag) && file_rename(pruned, clang, diag)))
        return false;
    if (!tree_remove_all(path_glob(stage->folder, PRUNED_PREFIX "*"), diag))
        return false;
    if (missed)
        return file_write(path_join(stage->folder, COMPLETED_PATH), "", diag);
    return link(clang, pruned) == 0 || file_clone(clang, pruned, diag);
}
