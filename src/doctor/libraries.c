/* The libraries that the host's compiler must find. Each is tried, not only looked for. */
#include "doctor/bench.h"

#include "base/data.h"
#include "os/elf.h"
#include "os/path.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

/* Where CMake would look. */
static struct strings search_flags(const struct bench *bench, struct strings names)
{
    struct strings flags = {0}, prefixes = {0},
                   packages = STRINGS("pkg-config", "--cflags", "--libs-only-L");
    strings_add_all(&prefixes, bench->config->library_prefixes);
    strings_add_all(
        &prefixes, text_split(getenv("CMAKE_PREFIX_PATH") ? getenv("CMAKE_PREFIX_PATH") : "", ":"));
    LIST_EACH (prefix, prefixes)
        strings_add_all(&flags, STRINGS(text_format("-I%s/include", *prefix),
                                        text_format("-I%s/include/libxml2", *prefix),
                                        text_format("-L%s/lib", *prefix),
                                        text_format("-L%s/lib64", *prefix)));
    LIST_EACH (name, names)
        strings_add(&packages, node_text(requirement("libraries", *name), "pkg_config"));
    const char *known =
        bench->config->build_sysroot ? "-I=/usr/include/libxml2" : process_ask(packages);
    strings_add_all(&flags, text_split(known ? known : "-I/usr/include/libxml2", " "));
    return flags;
}

static bool libraries_link(const struct bench *bench, struct strings names)
{
    struct strings flags = search_flags(bench, names);
    struct buffer text = {0};
    strings_add(&flags, "-Wl,--no-as-needed");
    LIST_EACH (name, names) {
        const struct node *library = requirement("libraries", *name);
        buffer_format(&text, "#if !__has_include(<%s>)\n#error\n#endif\n",
                      node_text(library, "header"));
        strings_add(&flags, node_text(library, "link"));
    }
    buffer_add(&text, "int main(void) { return 0; }\n");
    return !try_program(bench, false, text.data, flags);
}

/* LLVM links them into libLLVM, libclang and libLTO. */
static bool libraries_are_pic(const struct bench *bench, struct strings names)
{
    struct strings flags = search_flags(bench, names);
    strings_add_all(&flags, STRINGS("-shared", "-fPIC", "-Wl,-z,text,--whole-archive"));
    LIST_EACH (name, names)
        strings_add(&flags, node_text(requirement("libraries", *name), "link"));
    strings_add(&flags, "-Wl,--no-whole-archive");
    const char *failure = config_is_on(bench->config, OPT_PIC)
                              ? try_program(bench, false, "int probe;\n", flags)
                              : NULL;
    return !failure || !strstr(failure, "relocation");
}

static bool probe_loads_gcc_runtime(const struct bench *bench)
{
    struct libraries loaded = elf_libraries(path_join(bench->scratch, "probe"), "");
    LIST_EACH (library, loaded)
        if (elf_is_gcc_runtime(library->name))
            return true;
    return false;
}

static void examine_library(const struct bench *bench, const char *name, bool known_to_link)
{
    const struct node *library = requirement("libraries", name);
    const char *header = node_text(library, "header"),
               *prefix = recipe_text(bench->config->recipe, option_find(name));
    bool full = config_is_on(bench->config, OPT_FULL_LLVM);
    /* CMake would take the system's copy without a word. */
    if (prefix && *prefix == '/' &&
        !path_glob(prefix, text_format("include/{,*/}%s", header)).count)
        doctor_problem(
            bench->doctor, SEVERITY_ERROR, name,
            text_format("%s has no include/%s", prefix, header),
            text_format("give --%s the prefix that holds its headers, or `on` for the system's",
                        name));
    else if ((!known_to_link || full) && !libraries_link(bench, STRINGS(name)))
        doctor_problem(bench->doctor, SEVERITY_ERROR, name,
                       text_format("%s is missing%s: a program cannot include %s and link %s", name,
                                   bench->config->build_sysroot ? " from the build root" : "",
                                   header, node_text(library, "link")),
                       text_format("%s; or use --%s PREFIX, or --%s off", how_to_install(library),
                                   name, name));
    else if (full && probe_loads_gcc_runtime(bench))
        doctor_problem(
            bench->doctor, SEVERITY_ERROR, name,
            text_format("this %s loads GCC's runtime, which full_llvm forbids", name),
            text_format(
                "use --%s off, or the prefix of one that does not (libxml2: built without ICU)",
                name));
    else if (!known_to_link && !libraries_are_pic(bench, STRINGS(name)))
        doctor_problem(
            bench->doctor, SEVERITY_ERROR, name,
            text_format("this %s is a static library without position-independent code, and LLVM "
                        "links it into shared ones",
                        name),
            text_format("use a shared one, one that was built with -fPIC, or --%s off", name));
    else
        doctor_ok(bench->doctor, name, header);
}

static const char *how_to_get_old_root(const struct config *config)
{
    const char *floor = recipe_text(config->recipe, OPT_GLIBC);
    return text_format("`micromamba create -p DIR -c conda-forge sysroot_linux-%s=%s zlib "
                       "zstd-static libffi` makes one for --build-sysroot DIR",
                       text_replace(config->host->machine, "x86_64", "64"),
                       floor && version_compare(floor, "2.28") < 0 ? "2.17" : "2.28");
}

/* What LLVM takes from it goes into a shared library, so code that is not position-independent or
 * needs a newer glibc shows. */
static void examine_static_library(const struct bench *bench, const char *name)
{
    const struct config *config = bench->config;
    const struct static_library *library = &config->host->static_libraries[option_find(name)];
    const struct node *known = requirement("libraries", name),
                      *packages = node_get(known, "static_packages");
    const char *otherwise =
        text_format("add its prefix to CMAKE_PREFIX_PATH; or use --%s on, or --%s off", name, name);
    if (library->missing) {
        doctor_problem(bench->doctor, SEVERITY_ERROR, name,
                       text_format("%s is static, and there is no %s%s", name, library->missing,
                                   config->build_sysroot ? " for the build root" : ""),
                       text_format("%s; or %s",
                                   config->build_sysroot
                                       ? how_to_get_old_root(config)
                                       : how_to_install(packages ? packages : known),
                                   otherwise));
        return;
    }
    const char *archive = library->variables.items[0].value;
    bool full = config_is_on(config, OPT_FULL_LLVM), shared = config_is_on(config, OPT_PIC);
    struct strings flags = search_flags(bench, STRINGS(name));
    strings_add_all(&flags, STRINGS(config_static_link_flag(config), shared ? "-shared" : "-no-pie",
                                    "-fPIC", "-pthread",
                                    text_format("-Wl,-z,text,-z,defs,-u,%s",
                                                strings_join(node_words(known, "calls"), ",-u,")),
                                    archive));
    LIST_EACH (need, library->needs)
        if (!full || !text_equal(*need, "-lstdc++"))
            strings_add(&flags, *need);
    const char *failure = try_program(
        bench, !full,
        text_format("#include <%s>\nint main(void) { return 0; }\n", node_text(known, "header")),
        flags);
    if (!failure) {
        doctor_ok(bench->doctor, name, archive);
        return;
    }
    const char *cause =
        strstr(failure, "relocation")
            ? "is not position-independent, and LLVM links it into shared libraries"
        : !strstr(failure, "undefined") ? "cannot be used"
        : bench->sysroot
            ? "needs what the C library to build on lacks, so it was made for a newer one"
        : full ? "needs more than the C library, and full_llvm has no runtime of GCC's"
               : "needs libraries that pkg-config does not name";
    doctor_problem(
        bench->doctor, SEVERITY_ERROR, name, text_format("%s %s:\n%s", archive, cause, failure),
        text_format("build one with -fPIC%s%s, and %s", bench->sysroot ? " on that C library" : "",
                    text_equal(name, "libxml2") ? " and without ICU" : "", otherwise));
}

/* A program needs the symbol versions of the C library that it was built on. */
static void examine_glibc(const struct bench *bench)
{
    const char *floor = recipe_text(bench->config->recipe, OPT_GLIBC);
    if (!floor)
        return;
    const char *probe = text_format(
        "#include <features.h>\n#if __GLIBC_MINOR__ > %s\n#error\n#endif\n", floor + strlen("2."));
    if (!try_program(bench, false, probe, STRINGS("-E")))
        doctor_ok(bench->doctor, "glibc", text_format("%s or older", floor));
    else
        doctor_problem(
            bench->doctor, SEVERITY_ERROR, "glibc",
            text_format(
                "the glibc to build on is newer than %s, so the toolchain would not start there",
                floor),
            text_format("build on an older one: %s; or raise --glibc",
                        how_to_get_old_root(bench->config)));
}

static bool examine_build_sysroot(const struct bench *bench)
{
    const struct config *config = bench->config;
    /* GCC would take this machine's files for those that the root lacks. */
    if (!path_exists(path_join(bench->sysroot, "usr/include/features.h")) ||
        !path_glob(bench->sysroot, "usr/{lib,lib64,lib/*-linux-gnu}/crt1.o").count) {
        doctor_problem(
            bench->doctor, SEVERITY_ERROR, "build_sysroot",
            text_format("%s lacks glibc's headers or start-up files", bench->sysroot),
            text_format("name the folder that holds usr/include; %s", how_to_get_old_root(config)));
        return false;
    }
    bool on_gccs =
        !config_is_on(config, OPT_FULL_LLVM) && (config->monorepo || config_has(config, "offload"));
    const char *failure =
        on_gccs ? try_program(bench, true,
                              "#include <iostream>\n#include <mutex>\n#include <thread>\nint "
                              "main() { std::thread([] { std::cout << 1; }).join(); }\n",
                              STRINGS("-pthread"))
                : NULL;
    if (failure)
        doctor_problem(
            bench->doctor, SEVERITY_ERROR, "build_sysroot",
            text_format("the C++ library of %s was made for a newer glibc than that of %s:\n%s",
                        config->host->cxx.path, bench->sysroot, failure),
            "use --full-llvm or the preset portable, which bring their own; or name a GCC that was "
            "built on that root with --host-cc");
    else
        doctor_ok(bench->doctor, "build_sysroot", bench->sysroot);
    return !failure;
}

void examine_libraries(const struct bench *host_bench)
{
    const struct config *config = host_bench->config;
    struct bench bench = *host_bench;
    bench.sysroot = config->build_sysroot ? config->build_sysroot : bench.sysroot;
    if (config->build_sysroot && !examine_build_sysroot(&bench))
        return;
    examine_glibc(&bench);
    struct strings all = plan_libraries(bench.doctor->plan), names = {0};
    LIST_EACH (name, all) {
        if (text_equal(recipe_text(config->recipe, option_find(*name)), "static"))
            examine_static_library(&bench, *name);
        else
            strings_add(&names, *name);
    }
    bool all_link =
        !names.count || (libraries_link(&bench, names) && libraries_are_pic(&bench, names));
    LIST_EACH (name, names)
        examine_library(&bench, *name, all_link);
}
