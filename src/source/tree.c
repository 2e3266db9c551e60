#include "source/tree.h"

#include "base/digest.h"
#include "base/map.h"
#include "os/file.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static long version_part(const char *cmake, const char *part)
{
    const char *opening = text_format("set(LLVM_VERSION_%s ", part),
               *found = strstr(cmake, opening);
    return found ? strtol(found + strlen(opening), NULL, 10) : 0;
}

const char *tree_version(const char *folder)
{
    const char *top = file_read(path_join(folder, "llvm/CMakeLists.txt"), NULL);
    const char *module =
        file_read(path_join(folder, "cmake/Modules/LLVMVersion.cmake"), NULL); /* from 19 */
    const char *cmake = top && module ? module : top;
    if (!cmake || !version_part(cmake, "MAJOR"))
        return NULL;
    return text_format("%ld.%ld.%ld", version_part(cmake, "MAJOR"), version_part(cmake, "MINOR"),
                       version_part(cmake, "PATCH"));
}

const char *tree_fingerprint(const char *path)
{
    if (!path_is_folder(path)) {
        const char *digest = digest_file(path);
        return digest ? digest : "missing";
    }
    struct buffer listing = {0};
    struct strings files = folder_files(path, ".git");
    LIST_EACH (file, files) {
        char *full = path_join(path, *file);
        struct stat status = {0};
        stat(full, &status);
        buffer_format(&listing, "%s %lld %lld.%ld\n", *file, (long long)status.st_size,
                      (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        mem_free(full);
    }
    return digest_short(buffer_text(&listing));
}

static bool mirror_file(const char *from, const char *to, struct diag *diag)
{
    struct stat source, copy;
    if (lstat(from, &source) != 0)
        return diag_errno(diag, "read", from);
    if (S_ISLNK(source.st_mode))
        return file_link(file_link_target(from), to, diag);
    bool current = lstat(to, &copy) == 0 && copy.st_size == source.st_size &&
                   copy.st_ctim.tv_sec > source.st_ctim.tv_sec;
    return current || !S_ISREG(source.st_mode) ||
           file_copy(from, to, (source.st_mode & 0777) | S_IWUSR, diag);
}

bool tree_mirror(const char *original, const char *copy, struct strings except, struct diag *diag)
{
    struct strings files = folder_files(original, ".git"), copied = folder_files(copy, NULL);
    struct map wanted = {0};
    LIST_EACH (file, files)
        map_put(&wanted, *file, *file);
    LIST_EACH (file, copied)
        if (!map_get(wanted, *file) && !strings_have(except, *file) &&
            !tree_remove(path_join(copy, *file), diag))
            return false;
    LIST_EACH (file, files)
        if (!strings_have(except, *file) &&
            !mirror_file(path_join(original, *file), path_join(copy, *file), diag))
            return false;
    return true;
}
