#include "host/llvm_source.h"

#include "os/file.h"
#include "os/path.h"

#include <stdlib.h>
#include <string.h>

static long version_part(const char *cmake, const char *part)
{
    const char *opening = text_format("set(LLVM_VERSION_%s ", part),
               *found = strstr(cmake, opening);
    return found ? strtol(found + strlen(opening), NULL, 10) : 0;
}

const char *version_in_cmake(const char *top, const char *module)
{
    const char *cmake = top && module ? module : top;
    if (!cmake || !version_part(cmake, "MAJOR"))
        return NULL;
    return text_format("%ld.%ld.%ld", version_part(cmake, "MAJOR"), version_part(cmake, "MINOR"),
                       version_part(cmake, "PATCH"));
}

const char *tree_version(const char *folder)
{
    return version_in_cmake(file_read(path_join(folder, TOP_CMAKE_FILE), NULL),
                            file_read(path_join(folder, VERSION_CMAKE_FILE), NULL));
}

bool tree_lacks_cpu(const char *folder, const char *backend, const char *cpu)
{
    struct strings files = path_glob(folder, text_format("llvm/lib/Target/%s/*.td", backend));
    const char *quoted = text_format("\"%.*s\"", (int)strcspn(cpu, "+"), cpu);
    /* RISC-V's -march takes a list of extensions. */
    if (text_equal(cpu, "native") || text_equal(backend, "RISCV") || !files.count)
        return false;
    strings_add_all(&files, path_glob(folder, "llvm/{lib,include/llvm}/TargetParser/*"));
    LIST_EACH (file, files) {
        const char *text = file_read(*file, NULL);
        if (text && strstr(text, quoted))
            return false;
    }
    return true;
}
