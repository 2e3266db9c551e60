#include "source/tree.h"

#include "base/digest.h"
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
