#include "steps/install/symbols.h"

#include "engine/fan_out.h"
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

struct splitting {
    const char *root, *objcopy;
    struct strings files;
};

static bool split_one(const void *context, size_t index, struct diag *diag)
{
    const struct splitting *all = context;
    const char *file = all->files.items[index], *name = path_below(file, all->root),
               *folder =
                   path_join(path_parent(path_join(folder_beside(all->root), name)), ".debug"),
               *symbols = text_format("%s/%s.debug", folder, path_name(name));
    if (text_starts(name, "lib/clang/")) /* a sanitizer's report names its own frames too */
        return true;
    return folder_make(folder, diag) &&
           run(STRINGS(all->objcopy, "--only-keep-debug", file, symbols), name, diag) &&
           run(STRINGS(all->objcopy, "--strip-unneeded",
                       text_format("--add-gnu-debuglink=%s", symbols), file),
               name, diag);
}

bool symbols_split(const char *root, const struct plan *plan, struct diag *diag)
{
    if (!plan->installation.strip)
        return true;
    struct splitting all = {root, objcopy_of(plan), elf_files(root)};
    return fan_out(all.files.count, (long)plan->jobs, split_one, &all) ||
           diag_error(diag, NULL, "the new toolchain could not be stripped");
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
