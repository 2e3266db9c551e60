#include "steps/install/symbols.h"

#include "model/layout.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/pack.h"
#include "os/path.h"
#include "os/process.h"
#include "steps/install/package.h"
#include "steps/prefix/prefix.h"

static const char *folder_beside(const char *root)
{
    return text_format("%s.symbols", root);
}

/* GNU's breaks a program that BOLT has rewritten, and serves only where LLVM's was not built. */
static const char *objcopy_of(const struct plan *plan)
{
    const char *root = plan->installation.clang_root,
               *own = path_join(root ? root : plan_last_stage(plan)->folder, "bin/llvm-objcopy");
    return path_exists(own) ? own : "objcopy";
}

static bool run(struct strings argv, const char *name, struct diag *diag)
{
    struct outcome outcome = process_capture(&(struct command){argv});
    if (!outcome.status)
        return true;
    diag_error(diag, NULL, "%s cannot strip %s: %s", argv.items[0], name,
               text_trim(outcome.output));
    return diag_remedy(diag, "remove that cause, or use --no-strip");
}

bool symbols_split(const char *root, const struct plan *plan, struct diag *diag)
{
    struct strings files = plan->installation.strip ? elf_files(root) : (struct strings){0};
    const char *objcopy = objcopy_of(plan);
    LIST_EACH (file, files) {
        const char *name = path_below(*file, root),
                   *folder = path_join(path_parent(path_join(folder_beside(root), name)), ".debug"),
                   *symbols = text_format("%s/%s.debug", folder, path_name(name));
        if (text_starts(name, "lib/clang/")) /* a sanitizer's report names its own frames too */
            continue;
        if (!folder_make(folder, diag) ||
            !run(STRINGS(objcopy, "--only-keep-debug", *file, symbols), name, diag) ||
            !run(STRINGS(objcopy, "--strip-unneeded",
                         text_format("--add-gnu-debuglink=%s", symbols), *file),
                 name, diag))
            return false;
    }
    return true;
}

bool symbols_pack(const char *root, const struct plan *plan, struct diag *diag)
{
    if (!plan->installation.strip)
        return true;
    json_object *manifest = manifest_read(root);
    struct packing packing = {folder_beside(root), folder_files(folder_beside(root), NULL),
                              .top = package_name(manifest),
                              .time = json_int(manifest, "source_date")};
    strings_sort(&packing.files);
    return pack(path_join(root, SYMBOLS_PATH), &packing, diag) == EXIT_OK;
}
