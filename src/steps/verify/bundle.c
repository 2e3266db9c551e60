/* `verify --bundle`: the offload programs with their libraries, for a node that has no compiler. */
#include "steps/verify/verifier.h"

#include "base/data.h"
#include "base/units.h"
#include "model/checks.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/pack.h"
#include "os/path.h"

#include <string.h>
#include <time.h>

static bool add_libraries(const char *file, const char *folder, struct diag *diag)
{
    struct libraries libraries = elf_libraries(file, "");
    bool ok = true;
    LIST_EACH (library, libraries) {
        const char *copy = text_format("%s/lib/%s", folder, library->name);
        if (library->path && !elf_is_c_library(library->name) && !path_exists(copy))
            ok = ok && file_copy(library->path, copy, 0777, diag);
    }
    return ok;
}

/* Before 19, libomptarget opens its plugins by name. */
static bool add_plugins(const char *prefix, const char *folder, struct diag *diag)
{
    struct strings plugins = path_glob(prefix, "lib/{*/,}libomptarget.rtl.*.so");
    bool ok = true;
    LIST_EACH (plugin, plugins)
        ok = ok &&
             file_copy(*plugin, text_format("%s/lib/%s", folder, path_name(*plugin)), 0777, diag) &&
             add_libraries(*plugin, folder, diag);
    return ok;
}

void verify_bundle(struct verifier *verifier, const char *path)
{
    struct diag *diag = verifier->diag;
    if (!verifier->kept.count) {
        checks_add(verifier->checks, "bundle", "failed",
                   "this toolchain built no offload program to pack");
        return;
    }
    const char *folder = path_join(verifier->scratch, "bundle");
    struct buffer calls = {0};
    bool ok = add_plugins(verifier->toolchain.prefix, folder, diag);
    LIST_EACH (program, verifier->kept) {
        const char *file = text_format("bin/%s", text_replace(program->name, " ", "-"));
        ok = ok && file_copy(program->path, path_join(folder, file), 0777, diag) &&
             add_libraries(program->path, folder, diag);
        buffer_format(
            &calls, "check %s\n",
            shell_command(STRINGS(file, program->architecture ? program->architecture : "host",
                                  node_text(program->check, "prints"))));
    }
    const char *script = text_replace(data_text("offload/bundle.sh"), "# CHECKS\n", calls.data);
    if (ok && file_write_bytes(path_join(folder, "run"), script, strlen(script), 0777, diag) &&
        pack(path,
             &(struct packing){folder, folder_files(folder, NULL), .top = pack_stem(path, diag),
                               .time = time(NULL), .replace = true},
             diag) == EXIT_OK)
        checks_add(verifier->checks, "bundle", "compiled",
                   text_format("%s, %s: unpack it on a GPU node, and start `run` in it", path,
                               size_text(file_size(path))));
}
