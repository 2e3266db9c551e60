/* `verify --bundle`: the offload programs with their libraries, for a node that has no compiler. */
#include "steps/verify/verifier.h"

#include "base/data.h"
#include "base/digest.h"
#include "base/units.h"
#include "model/checks.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/pack.h"
#include "os/path.h"
#include "os/stored.h"
#include "steps/prefix/prefix.h"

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

struct bundle {
    const char *toolchain, *llvm;
    struct programs programs; /* with paths below its folder */
};

static const struct field bundle_fields[] = {
    FIELD(bundle, toolchain),
    FIELD(bundle, llvm),
    LIST_FIELD(bundle, programs, program_fields),
    {0},
};

static bool add_tool(const char *from, const char *name, const char *folder, struct diag *diag)
{
    return file_copy(from, text_format("%s/bin/%s", folder, name), 0777, diag) &&
           add_libraries(from, folder, diag);
}

/* Copies a file once, and gives its new path. */
static const char *add_file(const char *path, const char *folder, struct map *copies,
                            struct diag *diag)
{
    if (path && !map_get(*copies, path)) {
        const char *name = text_format("programs/%s", digest_short(path));
        map_put(copies, path, name);
        if (file_copy(path, path_join(folder, name), 0777, diag) && path_is_program(path))
            add_libraries(path, folder, diag);
    }
    return path ? map_get(*copies, path) : NULL;
}

void verify_bundle(struct verifier *verifier, const char *path)
{
    struct diag *diag = verifier->diag;
    if (!verifier->checked.count) {
        checks_add(verifier->checks, "bundle", "failed",
                   "this toolchain built no offload program to pack");
        return;
    }
    const char *folder = path_join(verifier->scratch, "bundle"),
               *script = data_text("offload/bundle.sh");
    struct bundle bundle = {manifest_identity(verifier->toolchain.manifest),
                            verifier->toolchain.facts.llvm, verifier->checked};
    struct map copies = {0};
    bool needs_file_check = false;
    LIST_EACH (program, verifier->programs)
        *LIST_ADD(bundle.programs) = *program;
    LIST_EACH (program, bundle.programs) {
        program->check_file =
            add_file(program->path ? program->check_file : NULL, folder, &copies, diag);
        program->path = add_file(program->path, folder, &copies, diag);
        needs_file_check |= program->check_file != NULL;
    }
    if (!diag->failed && add_plugins(verifier->toolchain.prefix, folder, diag) &&
        add_tool(path_self(), "llboot", folder, diag) &&
        (!needs_file_check || add_tool(verifier->machine.file_check, "FileCheck", folder, diag)) &&
        stored_write(path_join(folder, BUNDLE_FILE),
                     fields_write(stored_new("bundle"), bundle_fields, &bundle), diag) &&
        file_write_bytes(path_join(folder, "run"), script, strlen(script), 0777, diag) &&
        pack(path,
             &(struct packing){folder, folder_files(folder, NULL), .top = pack_stem(path, diag),
                               .time = time(NULL), .replace = true},
             diag) == EXIT_OK)
        checks_add(verifier->checks, "bundle", "compiled",
                   text_format("%s, %s: unpack it on a GPU node, and start `run` in it", path,
                               size_text(file_size(path))));
}

/* A node with only the driver has libcuda.so.1, and the runtime opens libcuda.so. */
static void link_drivers(const char *scratch, struct diag *diag)
{
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        const char *name = vendors[vendor].driver,
                   *numbered = gpu_find_driver(text_format("%s.1", name));
        if (numbered && !gpu_find_driver(name) &&
            file_link(numbered, path_join(scratch, name), diag))
            diag_note(diag, NULL,
                      "this node has no %s; users' programs need a link of that name to %s", name,
                      numbered);
    }
}

bool verify_unpacked_bundle(struct verification *found, const char *folder, struct diag *diag)
{
    json_object *stored = stored_read(path_join(folder, BUNDLE_FILE), "bundle", diag);
    const char *scratch = stored
                              ? folder_make_temporary(path_absolute(path_temporary_folder(), NULL),
                                                      "llboot-verify-", diag)
                              : NULL;
    if (!scratch)
        return false;
    struct bundle bundle = {0};
    fields_read(stored, bundle_fields, &bundle);
    LIST_EACH (program, bundle.programs) {
        program->path = program->path ? path_join(folder, program->path) : NULL;
        program->check_file = program->check_file ? path_join(folder, program->check_file) : NULL;
    }
    link_drivers(scratch, diag);
    struct machine machine =
        machine_here(STRINGS(path_join(folder, "lib"), scratch), true, scratch);
    machine.file_check = path_join(folder, "bin/FileCheck");
    *found = (struct verification){
        checks_new("verify"), {bundle.toolchain}, {.facts.llvm = bundle.llvm}};
    verify_run_programs(found, bundle.programs, &machine);
    checks_add(found->checks, "a GPU", found->ran_on_gpus ? "ran" : "failed",
               text_format("%zu programs ran on a GPU", found->ran_on_gpus));
    return tree_remove(scratch, diag);
}
