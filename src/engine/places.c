#include "engine/places.h"

#include "base/digest.h"
#include "model/layout.h"
#include "os/file.h"
#include "os/index.h"
#include "os/path.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

static const char *link_for(const char *cache, const char *folder)
{
    return text_format("%s/places/%s", cache, digest_short(folder));
}

void places_add(const char *cache, const char *folder)
{
    struct diag ignored = {0};
    if (folder_make(path_join(cache, "places"), &ignored))
        file_link(folder, link_for(cache, folder), &ignored);
}

struct strings places_all(const char *cache)
{
    struct strings folders = path_glob(cache, "work/*"),
                   names = folder_names(path_join(cache, "places"));
    strings_add_all(&folders, path_glob(path_home(), ".local/opt/llvm-*"));
    LIST_EACH (name, names) {
        const char *folder = file_link_target(text_format("%s/places/%s", cache, *name));
        if (folder && path_exists(folder))
            strings_add_once(&folders, folder);
    }
    strings_sort(&folders);
    return folders;
}

/* Most of its files are the source's, whose sizes the index has. */
long long work_disk_usage(const char *work, struct strings counted)
{
    enum { BLOCK = 4096 };
    struct strings parts = path_glob(work, "{*,source/*}");
    struct index tree = index_load(path_join(work, TREE_INDEX));
    long long bytes = 0;
    LIST_EACH (file, tree)
        bytes += roundup(file->size, BLOCK);
    strings_add_all(&counted, STRINGS(path_join(work, "source"),
                                      tree.count ? path_join(work, TREE_FOLDER) : NULL));
    LIST_EACH (part, parts)
        bytes += strings_have(counted, *part) ? 0 : folder_disk_usage(*part);
    return bytes;
}

long long places_size(const char *cache, const char *folder, const char *changes_with)
{
    const char *path = text_format("%s.size", link_for(cache, folder)),
               *known = file_read(path, NULL);
    if (known && file_time(path) > file_time(changes_with))
        return strtoll(known, NULL, 10);
    long long bytes = path_exists(path_join(folder, PLAN_FILE))
                          ? work_disk_usage(folder, (struct strings){0})
                          : folder_disk_usage(path_join(folder, "."));
    unlink(path);
    file_write(path, text_format("%lld\n", bytes), &(struct diag){0});
    return bytes;
}
