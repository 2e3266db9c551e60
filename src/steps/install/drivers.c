#include "steps/install/drivers.h"

#include "base/data.h"
#include "base/facts.h"
#include "base/template.h"
#include "base/units.h"
#include "model/driver_config.h"
#include "model/quirks.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

/* The folder of the first match, below `root`; or else NULL. */
static const char *folder_with(const char *root, const char *pattern)
{
    struct strings found = path_glob(root, pattern);
    return found.count ? path_below(path_parent(found.items[0]), root) : NULL;
}

/* From LLVM 21 on, each maker's device runtime has a folder of its own. */
static const char *device_triple(const char *root, const char *maker)
{
    const char *folder = folder_with(root, text_format("lib/%s*/libompdevice.a", maker));
    return folder ? path_name(folder) : NULL;
}

static struct pairs placeholders_of(const char *root, const struct plan *plan)
{
    const struct installation *install = &plan->installation;
    const struct pair all[] = {
        {"gcc_folder", install->gcc_folder},
        {"gcc_libraries", install->gcc_libraries},
        {"cuda_path", install->cuda_path},
        {"rocm_path", install->rocm_path},
        {"sysroot", install->sysroot},
        {"sysroot_loader", install->sysroot ? install->loader : NULL},
        {"triple", plan->triple},
        {"link_only",
         llvm_has_quirk(plan->llvm_version, "config-files-take-link-only-flags") ? "$" : ""},
        {"nvptx_bitcode", folder_with(root, "lib/{*/,}libomptarget-nvptx*.bc")},
        {"nvptx_triple", device_triple(root, "nvptx")},
        {"amdgpu_triple", device_triple(root, "amd")},
        {"openmp_headers", folder_with(root, "{lib/clang/*/,}include/omp.h")},
        {"openmp_libraries", folder_with(root, "lib/{*/,}libomp.so")},
    };
    struct pairs values = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].value)
            *LIST_ADD(values) = all[i];
    return values;
}

/* The site's flags come last, and so win. */
static bool write_config(const char *bin, const char *driver, const struct facts *facts,
                         struct pairs values, struct diag *diag)
{
    struct strings flags = {0};
    LIST_EACH (rule, data_yaml("stages/drivers.yaml")->children) {
        if (!strings_have(node_words(rule, "drivers"), driver) ||
            !facts_hold(facts, node_words(rule, "when")))
            continue;
        struct strings templates = node_words(rule, "flags");
        LIST_EACH (flag, templates)
            if (!strstr(*flag, "${") || !text_equal(template_fill(*flag, values), *flag))
                strings_add(&flags, template_fill(*flag, values));
    }
    strings_add(&flags, text_format("@../" SITE_FOLDER "/%s.cfg", driver));
    return driver_config_write(bin, flags, STRINGS(driver), diag);
}

/* An installed clang keeps its own folder, so a script hands it this prefix's .cfg file. */
static bool write_wrapper(const char *bin, const char *driver, const char *real, struct diag *diag)
{
    const char *script =
        text_format("#!/bin/sh\n"
                    "# Written by llboot: the system's %s, with this prefix's runtimes.\n"
                    "self=$(PATH=/usr/bin:/bin readlink -f \"$0\")\n"
                    "exec %s --config=\"$self.cfg\" \"$@\"\n",
                    driver, shell_word(real));
    return file_write_bytes(path_join(bin, driver), script, strlen(script), 0777, diag);
}

/* flang has no --cuda-path. It takes the CUDA that the first ptxas on PATH really belongs to. */
static bool link_flang(const char *bin, const char *cuda, struct diag *diag)
{
    return (!cuda || file_link(path_join(cuda, "bin/ptxas"), path_join(bin, "ptxas"), diag)) &&
           (path_exists(path_join(bin, "flang")) ||
            file_link("flang-new", path_join(bin, "flang"), diag));
}

static bool link_gcc_libraries(const char *root, const struct plan *plan, struct diag *diag)
{
    const char *from = plan->installation.gcc_libraries,
               *folder = text_format("%s/lib/clang/%d/lib/%s", root,
                                     version_major(plan->llvm_version), plan->triple);
    if (!from || plan->installation.clang_root ||
        !llvm_has_quirk(plan->llvm_version, "gcc-libraries-need-links"))
        return true;
    struct strings libraries = path_glob(from, "lib{stdc++,gcc_s,atomic,quadmath}.so.?");
    LIST_EACH (library, libraries)
        if (!folder_make(folder, diag) ||
            !file_link(*library, path_join(folder, path_name(*library)), diag))
            return false;
    return true;
}

bool drivers_set_up(const char *root, const struct plan *plan, struct diag *diag)
{
    const struct installation *install = &plan->installation;
    const char *bin = path_join(root, "bin");
    struct pairs values = placeholders_of(root, plan);
    struct facts facts = {plan->llvm_version,
                          STRINGS(install->clang_root ? DRIVERS_OWN_WORD : NULL)};
    strings_add_all(&facts.words, plan->components);
    if (install->clang_root &&
        !(pairs_get(values, "openmp_headers") && pairs_get(values, "openmp_libraries")))
        return diag_error(diag, NULL, "the runtimes of LLVM %s installed no omp.h or no libomp.so",
                          plan->llvm_version);
    if (!install->clang_root && !strings_have(plan->components, "clang"))
        return true;
    if (!link_gcc_libraries(root, plan, diag) ||
        !write_config(bin, "clang", &facts, values, diag) ||
        !write_config(bin, "clang++", &facts, values, diag))
        return false;
    if (install->clang_root)
        return write_wrapper(bin, "clang", install->host_cc, diag) &&
               write_wrapper(bin, "clang++", install->host_cxx, diag);
    return !strings_have(plan->components, "flang") ||
           (write_config(bin, "flang", &facts, values, diag) &&
            link_flang(bin, install->cuda_path, diag));
}
