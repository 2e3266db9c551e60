#include "steps/verify/verifier.h"

#include "base/table.h"
#include "model/checks.h"
#include "model/requirements.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/path.h"
#include "steps/prefix/prefix.h"

static void add_result(struct verifier *verifier, const char *name, struct strings faults,
                       const char *if_none)
{
    const char *more =
        faults.count > 1 ? text_format(", and %zu more like it", faults.count - 1) : "";
    checks_add(verifier->checks, name, faults.count ? "failed" : "ran",
               faults.count ? text_format("%s%s", faults.items[0], more) : if_none);
}

static void check_list(struct verifier *verifier)
{
    struct prefix prefix;
    struct diag found = {0};
    struct strings faults = {0};
    if (!prefix_examine(&prefix, verifier->toolchain.prefix, verifier->extras.work, &found))
        strings_add(&faults, found.messages.items[0].what);
    LIST_EACH (file, prefix.missing)
        strings_add(&faults, text_format("%s is missing", *file));
    bool has_digests = json_get(prefix.manifest, "sha256") != NULL;
    LIST_EACH (file, prefix.damaged)
        if (has_digests)
            strings_add(&faults, text_format("%s has changed since it was installed", *file));
    add_result(verifier, "files", faults,
               text_format("all %s are there%s",
                           count_text(json_count(json_get(prefix.manifest, "files"))),
                           has_digests ? ", with the checksums of the manifest" : ""));
}

/* Libraries may count on the run path of the program that loads them, so only programs are tried.
 */
static void check_programs(struct verifier *verifier)
{
    struct strings programs = elf_files(path_join(verifier->toolchain.prefix, "bin")), faults = {0};
    LIST_EACH (program, programs) {
        struct libraries libraries = elf_libraries(*program, "");
        LIST_EACH (library, libraries)
            if (!library->path)
                strings_add(&faults, text_format("bin/%s cannot find %s", path_name(*program),
                                                 library->name));
    }
    if (programs.count)
        add_result(verifier, "libraries", faults,
                   text_format("all %zu programs find theirs", programs.count));
}

static void check_no_gcc_runtime(struct verifier *verifier)
{
    const struct toolchain *toolchain = &verifier->toolchain;
    const char *search = text_format("%s/lib:%s/lib/%s", toolchain->prefix, toolchain->prefix,
                                     pairs_get(toolchain->placeholders, "triple"));
    struct strings files = elf_files(toolchain->prefix), faults = {0};
    LIST_EACH (file, files) {
        struct libraries libraries = elf_libraries(*file, search);
        LIST_EACH (library, libraries) {
            const char *name = path_below(*file, toolchain->prefix);
            if (elf_is_gcc_runtime(library->name))
                strings_add(&faults, text_format("%s loads %s, itself or through another library",
                                                 name, library->name));
            else if (!library->path)
                strings_add(&faults, text_format("%s needs %s, which cannot be found and followed",
                                                 name, library->name));
        }
    }
    add_result(verifier, "no GCC runtime", faults,
               text_format("none of %zu programs and libraries loads one", files.count));
}

static void check_static_libraries(struct verifier *verifier)
{
    const char *prefix = verifier->toolchain.prefix;
    const struct node *known = requirement("libraries", NULL);
    struct strings names = {0}, patterns = {0}, faults = {0};
    JSON_EACH (library, json_get(verifier->toolchain.manifest, "libraries")) {
        const char *name = json_text(library, "name"),
                   *flag = node_text(node_get(known, name), "link");
        if (json_flag(library, "static") && flag) {
            strings_add(&names, name);
            strings_add(&patterns, text_format("lib%s.so*", text_after(flag, "-l")));
        }
    }
    struct strings files = names.count ? elf_files(prefix) : (struct strings){0};
    LIST_EACH (file, files) {
        struct elf_facts facts = {0};
        elf_examine(*file, &facts);
        LIST_EACH (needed, facts.needed)
            if (strings_match(patterns, *needed))
                strings_add(&faults,
                            text_format("%s loads %s", path_below(*file, prefix), *needed));
    }
    if (names.count)
        add_result(verifier, "static libraries", faults,
                   text_format("nothing loads %s", strings_join(names, ", ")));
}

static void check_glibc(struct verifier *verifier, const char *floor)
{
    const char *prefix = verifier->toolchain.prefix;
    struct strings files = elf_files(prefix), faults = {0};
    LIST_EACH (file, files) {
        struct elf_facts facts;
        const char *needed = elf_examine(*file, &facts)
                                 ? elf_newest_version(&facts, "GLIBC_", floor)
                                 : "of an unknown version";
        if (!text_equal(needed, floor))
            strings_add(&faults, text_format("%s needs glibc %s, and the floor is %s",
                                             path_below(*file, prefix), needed, floor));
    }
    add_result(
        verifier, "glibc", faults,
        text_format("none of %zu programs and libraries needs more than %s", files.count, floor));
}

/* LLVM's CMake leaves a device runtime out with no more than a status line. */
static void check_device_runtimes(struct verifier *verifier)
{
    const struct toolchain *toolchain = &verifier->toolchain;
    struct strings faults = {0};
    LIST_EACH (architecture, toolchain->architectures) {
        enum vendor vendor = gpu_vendor_of(*architecture);
        const char *pattern =
            text_format("lib/{*/,}libomptarget-%s{,-%s}.bc", vendors[vendor].json, *architecture);
        if (!path_glob(toolchain->prefix, pattern).count)
            strings_add(&faults, text_format("there is none for %s", *architecture));
    }
    if (toolchain->architectures.count)
        add_result(
            verifier, "device runtimes", faults,
            text_format("there is one for %s", strings_join(toolchain->architectures, ", ")));
}

void verify_files(struct verifier *verifier)
{
    if (!verifier->toolchain.manifest) {
        checks_add(verifier->checks, "files", "skipped",
                   "llboot did not install this toolchain, so it has no list of files");
        return;
    }
    check_list(verifier);
    check_programs(verifier);
    check_device_runtimes(verifier);
    if (json_text(verifier->toolchain.manifest, "glibc"))
        check_glibc(verifier, json_text(verifier->toolchain.manifest, "glibc"));
    if (toolchain_has(&verifier->toolchain, "full_llvm"))
        check_no_gcc_runtime(verifier);
    check_static_libraries(verifier);
}
