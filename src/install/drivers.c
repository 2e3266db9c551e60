#include "install/drivers.h"

#include "base/facts.h"
#include "base/units.h"
#include "install/driver_config.h"
#include "install/site.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

static void add_setting(struct strings *flags, const char *flag, const char *value)
{
    if (value)
        strings_add(flags, text_format("%s%s", flag, value));
}

/* The site's flags come last, and so win. */
static bool write_configs(const char *bin, struct strings flags, struct strings drivers,
                          struct diag *diag)
{
    LIST_EACH (driver, drivers) {
        struct strings own = {0};
        strings_add_all(&own, flags);
        strings_add(&own, text_format("@../" SITE_FOLDER "/%s.cfg", *driver));
        if (!driver_config_write(bin, own, STRINGS(*driver), diag))
            return false;
    }
    return true;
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

static bool set_up_for_installed_clang(const char *root, json_object *plan, json_object *with,
                                       struct strings flags, struct diag *diag)
{
    const char *bin = path_join(root, "bin");
    struct strings headers = path_glob(root, "{lib/clang/*/,}include/omp.h"),
                   libraries = path_glob(root, "lib/{*/,}libomp.so");
    if (!headers.count || !libraries.count)
        return diag_error(diag, NULL, "the runtimes of LLVM %s installed no omp.h or no libomp.so",
                          json_text(plan, "llvm_version"));
    const char *lib =
        text_format("<CFGDIR>/../%s", path_below(path_parent(libraries.items[0]), root));
    strings_add_all(
        &flags, STRINGS("-isystem", text_format("<CFGDIR>/../%s",
                                                path_below(path_parent(headers.items[0]), root))));
    add_setting(&flags, "--sysroot=", json_text(with, "sysroot"));
    add_setting(&flags, "-L", lib);
    add_setting(&flags, "-Wl,-rpath,", lib);
    add_setting(&flags, "--libomptarget-nvptx-bc-path=",
                strings_have(json_strings(plan, "components"), "offload") ? lib : NULL);
    return write_configs(bin, flags, STRINGS("clang", "clang++"), diag) &&
           write_wrapper(bin, "clang", json_text(with, "host_cc"), diag) &&
           write_wrapper(bin, "clang++", json_text(with, "host_cxx"), diag);
}

/* flang has no --cuda-path. It takes the CUDA that the first ptxas on PATH really belongs to. */
static bool lead_flang_to_cuda(const char *bin, const char *cuda, struct diag *diag)
{
    return !cuda || file_link(path_join(cuda, "bin/ptxas"), path_join(bin, "ptxas"), diag);
}

bool drivers_set_up(const char *root, json_object *plan, json_object *with, struct diag *diag)
{
    struct strings components = json_strings(plan, "components"), common = {0}, flags = {0};
    const char *bin = path_join(root, "bin");
    int major = version_major(json_text(plan, "llvm_version"));
    add_setting(&flags, "--gcc-install-dir=", json_text(with, "gcc_folder"));
    add_setting(&flags, "--cuda-path=", json_text(with, "cuda_path"));
    add_setting(&flags, "--rocm-path=", json_text(with, "rocm_path"));
    add_setting(&flags, "--dyld-prefix=", json_text(with, "sysroot"));
    if (json_text(with, "clang_root"))
        return set_up_for_installed_clang(root, plan, with, flags, diag);
    if (!strings_have(components, "clang"))
        return true;

    /* With -Wl in a .cfg file even `clang -v` tries to link, so it is a last resort. */
    add_setting(&common, "-Wl,-rpath,", json_text(with, "gcc_libraries"));
    if (major >= 19)
        strings_add(&common, "-frtlib-add-rpath");
    else if (strings_have(components, "openmp") || strings_have(components, "libcxx"))
        strings_add(&common, text_format("-Wl,-rpath,<CFGDIR>/../lib,-rpath,<CFGDIR>/../lib/%s",
                                         json_text(plan, "triple")));

    strings_add_all(&flags, common);
    if (!write_configs(bin, flags, STRINGS("clang", "clang++"), diag))
        return false;
    if (!strings_have(components, "flang"))
        return true;

    /* flang rejects the flags that its version does not know. */
    add_setting(&common, "--gcc-install-dir=", major >= 19 ? json_text(with, "gcc_folder") : NULL);
    add_setting(&common, "--rocm-path=", major >= 19 ? json_text(with, "rocm_path") : NULL);

    add_setting(&common, "-Wl,-dynamic-linker,",
                json_text(with, "sysroot") ? json_text(with, "loader") : NULL);
    return write_configs(bin, common, STRINGS("flang"), diag) &&
           lead_flang_to_cuda(bin, json_text(with, "cuda_path"), diag) &&
           (path_exists(path_join(bin, "flang")) ||
            file_link("flang-new", path_join(bin, "flang"), diag));
}
