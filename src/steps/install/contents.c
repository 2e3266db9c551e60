#include "steps/install/contents.h"

#include "base/digest.h"
#include "model/layout.h"
#include "os/file.h"
#include "os/pack.h"
#include "os/path.h"
#include "steps/install/neutral.h"
#include "steps/prefix/prefix.h"
#include "steps/source/unpack.h"

#include <string.h>

bool contents_can_be_read(const char *path)
{
    return path_is_folder(path) ? path_exists(path_join(path, MANIFEST_PATH))
                                : pack_stem(path, &(struct diag){0}) != NULL;
}

static bool scan(struct index *files, const char *root, struct diag *diag)
{
    if (!index_scan(files, root, INDEX_AS_IT_IS, &(struct index){0}, diag))
        return false;
    json_object *manifest = manifest_read(root);
    struct map texts = manifest ? neutral_of(root, manifest).texts : (struct map){0};
    size_t kept = 0;
    LIST_EACH (entry, *files) {
        const char *text = map_get(texts, entry->path);
        if (text)
            memcpy(entry->digest, digest_bytes(text, strlen(text)), DIGEST_LENGTH);
        if (!strings_have(STRINGS(SYMBOLS_PATH, TABLE_PATH, TABLE_TEXT_PATH), entry->path))
            files->items[kept++] = *entry;
    }
    files->count = kept;
    return true;
}

bool contents_read(struct index *files, const char *path, struct diag *diag)
{
    if (path_is_folder(path))
        return scan(files, path, diag);
    const char *scratch =
        folder_make_temporary(path_absolute(path_temporary_folder(), NULL), "llboot-diff-", diag);
    if (!scratch)
        return false;
    bool ok = unpack(path, scratch, diag);
    struct strings tops = folder_names(scratch);
    ok = ok && scan(files, tops.count == 1 ? path_join(scratch, tops.items[0]) : scratch, diag);
    return tree_remove(scratch, diag) && ok;
}
