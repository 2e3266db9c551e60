#include "steps/verify/toolchain.h"

#include "model/driver_config.h"
#include "steps/prefix/prefix.h"

#include "host/gpu/detect.h"
#include "os/path.h"
#include "os/process.h"

#include <string.h>

bool toolchain_has(const struct toolchain *toolchain, const char *word)
{
    return strings_have(toolchain->facts.words, word);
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
        {"gold_plugin", "lib/LLVMgold.so"},
        {"compiler-rt", "lib/clang/*/lib/*/libclang_rt.asan*.a"},
        {"openmp", "lib/{*/,}libomp.so"},
        {"offload", "lib/{*/,}libomptarget.so"},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (path_glob(toolchain->prefix, signs[i][1]).count)
            strings_add(&toolchain->facts.words, signs[i][0]);
    struct strings bitcode =
        path_glob(toolchain->prefix, "lib/{*/,}libomptarget-{nvptx,amdgpu}-*.bc");
    LIST_EACH (path, bitcode)
        strings_add_once(&toolchain->architectures,
                         text_replace(strrchr(*path, '-') + 1, ".bc", ""));
    /* From 20 on, one runtime serves all of a maker's GPUs, so those that are here are tried. */
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        if (path_glob(toolchain->prefix,
                      text_format("lib/{*/,}libomptarget-%s.bc", vendors[vendor].json))
                .count)
            strings_add_all(&toolchain->architectures,
                            gpu_names_in(vendor, gpu_from_machine(vendor)));
    const char *clang = toolchain_program(toolchain, "clang");
    toolchain->facts.llvm = process_ask(STRINGS(clang, "-dumpversion"));
    pairs_put(&toolchain->placeholders, "triple", process_ask(STRINGS(clang, "-dumpmachine")));
}

/* The variables say what was built, even where a user's own have overruled llboot's. */
static void read_manifest(struct toolchain *toolchain)
{
    json_object *manifest = toolchain->manifest;
    json_object *cmake = json_get(json_last(json_get(manifest, "stages")), "cmake");
    struct strings *words = &toolchain->facts.words, variables = json_keys(cmake);
    toolchain->facts.llvm = json_text(manifest, "llvm_version");
    toolchain->architectures = json_strings(manifest, "device_architectures");
    strings_add_all(words, json_strings(manifest, "components"));
    strings_add_all(words, json_strings(manifest, "switches"));
    LIST_EACH (name, variables)
        if (strings_have(STRINGS("on", "force_on", "true", "yes", "1"),
                         text_lower(json_text(cmake, *name))))
            strings_add(words, *name);
    if (json_text(manifest, "clang_root"))
        strings_add(words, "clang");
    if (json_count(json_get(manifest, "distribution")))
        strings_add(words, "distribution");
    if (json_text(manifest, "sysroot"))
        strings_add(words, "sysroot");
    pairs_put(&toolchain->placeholders, "triple", json_text(manifest, "triple"));
    pairs_put(&toolchain->placeholders, "sysroot", json_text(manifest, "sysroot"));
}

/* The one that built the toolchain, if this machine has it too. */
static const char *host_program(const struct toolchain *toolchain, const char *key,
                                const char *name)
{
    const char *recorded = json_text(toolchain->manifest, key);
    return recorded && path_is_program(recorded) ? recorded : path_find_program(name);
}

static void add_placeholders(struct toolchain *toolchain)
{
    struct pairs *values = &toolchain->placeholders;
    const char *gcc =
        driver_config_value(path_join(toolchain->prefix, "bin/clang++.cfg"), "--gcc-install-dir=");
    bool has_clang = toolchain_has(toolchain, "clang");
    if (gcc)
        strings_add(&toolchain->facts.words, "pinned-gcc");
    pairs_put(values, "gcc", gcc);
    pairs_put(values, "prefix", toolchain->prefix);
    pairs_put(values, "cc",
              has_clang ? toolchain_program(toolchain, "clang")
                        : host_program(toolchain, "host_cc", "cc"));
    pairs_put(values, "cxx",
              has_clang ? toolchain_program(toolchain, "clang++")
                        : host_program(toolchain, "host_cxx", "c++"));
    pairs_put(values, "fc", toolchain_program(toolchain, "flang"));
    pairs_put(values, "cmake", host_program(toolchain, "cmake", "cmake"));
    pairs_put(values, "ninja", host_program(toolchain, "ninja", "ninja"));
    pairs_put(values, "python", host_program(toolchain, "python", "python3"));
    pairs_put(values, "ld_bfd", path_find_program("ld.bfd"));
    pairs_put(values, "ldd", path_find_program("ldd"));
    pairs_put(values, "python_path", strings_join(prefix_python_folders(toolchain->prefix), ":"));
}

struct toolchain toolchain_at(const char *prefix)
{
    struct toolchain toolchain = {.prefix = prefix, .manifest = manifest_read(prefix)};
    if (toolchain.manifest)
        read_manifest(&toolchain);
    else
        infer_from_files(&toolchain);
    add_placeholders(&toolchain);
    if (path_glob(prefix, "lib/{,clang/*/lib/}{nvptx,amdg}*/libflang_rt.runtime.a").count)
        strings_add(&toolchain.facts.words, "runtime");
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        const char *named =
            driver_config_value(path_join(prefix, "bin/clang.cfg"),
                                vendor == VENDOR_NVIDIA ? "--cuda-path=" : "--rocm-path=");
        toolchain.toolkits[vendor] = toolkit_at(vendor, named, toolchain.facts.llvm);
        pairs_put(&toolchain.placeholders, vendors[vendor].key, toolchain.toolkits[vendor].folder);
    }
    return toolchain;
}
