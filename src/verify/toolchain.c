#include "verify/toolchain.h"

#include "install/manifest.h"
#include "os/path.h"
#include "os/process.h"

#include <string.h>

bool toolkit_is_at(enum vendor vendor, const char *folder)
{
    return folder && path_glob(folder, vendor == VENDOR_NVIDIA
                                           ? "bin/ptxas"
                                           : "{,lib/llvm/lib/clang/*/lib/}amdgcn/bitcode/ocml.bc")
                         .count;
}

const char *toolchain_program(const struct toolchain *toolchain, const char *name)
{
    const char *own = text_format("%s/bin/%s", toolchain->prefix, name),
               *root = json_text(toolchain->manifest, "clang_root");
    if (text_equal(name, "flang") && !toolchain->manifest && !path_exists(own))
        return toolchain_program(toolchain, "flang-new");
    return root && !path_exists(own) && !text_starts(name, "clang")
               ? text_format("%s/bin/%s", root, name)
               : own;
}

static void infer_from_files(struct toolchain *toolchain)
{
    static const char *const signs[][2] = {
        {"llvm", "bin/llvm-ar"},
        {"clang", "bin/clang"},
        {"flang", "bin/{flang,flang-new}"},
        {"lld", "bin/ld.lld"},
        {"compiler-rt", "lib/clang/*/lib/*/libclang_rt.asan*.a"},
        {"openmp", "lib/{*/,}libomp.so"},
        {"offload", "lib/{*/,}libomptarget.so"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (path_glob(toolchain->prefix, signs[i][1]).count)
            strings_add(&toolchain->components, signs[i][0]);
    struct strings bitcode =
        path_glob(toolchain->prefix, "lib/{*/,}libomptarget-{nvptx,amdgpu}-*.bc");
    LIST_EACH (path, bitcode)
        strings_add_once(&toolchain->architectures,
                         text_replace(strrchr(*path, '-') + 1, ".bc", ""));
    toolchain->triple = process_ask(STRINGS(toolchain_program(toolchain, "clang"), "-dumpmachine"));
}

struct toolchain toolchain_at(const char *prefix)
{
    json_object *manifest = manifest_read(prefix);
    struct toolchain toolchain = {
        .prefix = prefix,
        .manifest = manifest,
        .components = json_strings(manifest, "components"),
        .architectures = json_strings(manifest, "device_architectures"),
        .triple = json_text(manifest, "triple"),
    };
    if (!manifest)
        infer_from_files(&toolchain);
    if (json_text(manifest, "clang_root"))
        strings_add(&toolchain.components, "clang");

    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        const char *named =
            json_text(manifest, vendor == VENDOR_NVIDIA ? "cuda_path" : "rocm_path");
        const char *folder = named ? named : vendors[vendor].default_toolkit;
        toolchain.toolkits[vendor] = toolkit_is_at(vendor, folder) ? folder : NULL;
    }
    return toolchain;
}
