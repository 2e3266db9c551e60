/* Programs, libraries and GPU toolkits. */
#include "doctor/doctor.h"

#include "base/data.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "plan/plan.h"
#include "run/environment.h"
#include "run/explain.h"
#include "verify/toolchain.h"

#include <stdlib.h>
#include <string.h>

static const struct node *requirements(const char *kind)
{
    return node_get(data_yaml("stages/requirements.yaml"), kind);
}

static const char *how_to_install(const struct node *requirement)
{
    struct strings names = node_words(requirement, "packages");
    return text_format(
        "`apt-get install %s`, `dnf install %s`, or `conda install -c conda-forge %s`",
        names.items[0], names.items[1], names.items[2]);
}

static bool examine_program(struct doctor *doctor, const char *name, const char *kind,
                            const struct tool *tool)
{
    const struct node *requirement = node_get(requirements("programs"), kind);
    const char *least = node_text(requirement, "least");
    if (tool->version && version_compare(tool->version, least) >= 0) {
        doctor_ok(doctor, name, text_format("%s %s", tool->path, tool->version));
        return true;
    }
    const char *detail = tool->version
                             ? text_format("%s is version %s, and LLVM needs %s or newer",
                                           tool->path, tool->version, least)
                             : text_format("%s is missing, or does not start", tool->path);
    doctor_problem(doctor, SEVERITY_ERROR, name, detail, how_to_install(requirement));
    return false;
}

/* NULL if the program builds, and runs, in the environment that the steps will have. */
static const char *try_program(const struct doctor *doctor, const char *scratch, const char *text,
                               struct strings flags)
{
    const struct host *host = doctor->config->host;
    struct diag ignored = {0};
    file_write(path_join(scratch, "probe.cpp"), text, &ignored);
    struct command command = {
        .argv = STRINGS(host->cxx.path, "-std=c++17", "probe.cpp", "-o", "probe"),
        .folder = scratch,
        .environment = environment_for(doctor->plan, plan_step(doctor->plan, "stage1.build")),
        .clean_environment = true};
    strings_add_all(&command.argv, flags);
    if (host->gcc_libraries)
        strings_add(&command.argv, text_format("-Wl,-rpath,%s", host->gcc_libraries));
    struct outcome outcome = process_capture(&command);
    return outcome.status ? explain_excerpt(outcome.output) : NULL;
}

static bool is_switched_on(json_object *plan, const char *variable)
{
    JSON_EACH (stage, json_get(plan, "stages")) {
        const char *value = json_text(json_get(stage, "cmake"), variable);
        if (value && text_ends(value, "ON"))
            return true;
    }
    return false;
}

/* Where CMake would look for it. */
static struct strings library_flags(const struct node *library)
{
    const char *search = getenv("CMAKE_PREFIX_PATH"), *package = node_text(library, "pkg_config");
    const char *known =
        package ? process_ask(STRINGS("pkg-config", "--cflags", "--libs-only-L", package)) : NULL;
    struct strings flags = text_split(known ? known : "-I/usr/include/libxml2", " "),
                   prefixes = text_split(search ? search : "", ":");
    LIST_EACH (prefix, prefixes)
        strings_add_all(&flags, STRINGS(text_format("-I%s/include", *prefix),
                                        text_format("-I%s/include/libxml2", *prefix),
                                        text_format("-L%s/lib", *prefix),
                                        text_format("-L%s/lib64", *prefix)));
    strings_add(&flags, node_text(library, "link"));
    return flags;
}

static void examine_libraries(struct doctor *doctor, const char *scratch)
{
    LIST_EACH (library, requirements("libraries")->children) {
        if (!is_switched_on(doctor->plan, node_text(library, "switch")))
            continue;
        const char *header = node_text(library, "header");
        const char *text =
            text_format("#if !__has_include(<%s>)\n#error\n#endif\nint main() {}\n", header);
        if (try_program(doctor, scratch, text, library_flags(library)))
            doctor_problem(
                doctor, SEVERITY_ERROR, library->key,
                text_format("%s is missing: a program cannot include %s and link %s", library->key,
                            header, node_text(library, "link")),
                text_format("%s; or add its prefix to CMAKE_PREFIX_PATH", how_to_install(library)));
        else
            doctor_ok(doctor, library->key, header);
    }
}

static void examine_compiler(struct doctor *doctor)
{
    const struct host *host = doctor->config->host;
    const char *kind = host->is_clang ? "clang" : "gcc";
    bool present = examine_program(doctor, "C compiler", kind, &host->cc);
    if (!examine_program(doctor, "C++ compiler", kind, &host->cxx) || !present)
        return;
    struct diag trouble = {0};
    const char *scratch = folder_make_temporary(path_absolute(path_temporary_folder(), NULL),
                                                "llboot-doctor-", &trouble);
    if (!scratch) {
        doctor_problem(doctor, SEVERITY_ERROR, "temporary folder", trouble.messages.items[0].what,
                       "set TMPDIR to a folder that you may write to");
        return;
    }
    const char *failure = try_program(
        doctor, scratch, "#include <optional>\nint main() { delete new std::optional<int>(); }\n",
        (struct strings){0});
    if (failure) {
        doctor_problem(doctor, SEVERITY_ERROR, "C++17",
                       text_format("%s cannot build a C++17 program:\n%s", host->cxx.path, failure),
                       "install its C++ library and binutils, name another with --host-cc, or pass "
                       "on a variable that it needs with --keep-env");
    } else {
        doctor_ok(doctor, "C++17", "compiles and links");
        examine_libraries(doctor, scratch);
    }
    tree_remove(scratch, &trouble);
}

static void examine_installed_llvm(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    struct strings files = STRINGS("lib/cmake/llvm/LLVMConfig.cmake"), missing = {0};
    if (config_device_architectures(config).count)
        strings_add_all(&files, STRINGS("bin/opt", "bin/llvm-link", "bin/clang-offload-packager",
                                        "bin/ld.lld"));
    if (config_has(config, "offload"))
        strings_add_all(&files,
                        STRINGS("bin/clang-linker-wrapper", "include/llvm/Config/llvm-config.h"));
    if (config->tests.count)
        strings_add_all(&files, STRINGS("bin/FileCheck", "bin/not"));
    LIST_EACH (file, files)
        if (!path_exists(path_join(config->host->clang_root, *file)))
            strings_add(&missing, *file);
    int major = version_major(config->llvm);
    if (missing.count)
        doctor_problem(
            doctor, SEVERITY_ERROR, "installed LLVM",
            text_format("%s lacks %s", config->host->clang_root, strings_join(missing, ", ")),
            text_format("`apt-get install llvm-%d-dev llvm-%d-tools clang-tools-%d lld-%d`, or "
                        "`dnf install llvm-devel clang-tools-extra lld`",
                        major, major, major, major));
    else
        doctor_ok(doctor, "installed LLVM", config->host->clang_root);
}

/* From cuda.h, where 12040 is 12.4. NULL if it is not there. */
static const char *cuda_version(const char *toolkit)
{
    const char *header = file_read(path_join(toolkit, "include/cuda.h"), NULL);
    const char *line = header ? strstr(header, "#define CUDA_VERSION ") : NULL;
    long number = line ? strtol(line + strlen("#define CUDA_VERSION "), NULL, 10) : 0;
    return number ? text_format("%ld.%ld", number / 1000, number % 1000 / 10) : NULL;
}

static void examine_toolkit(struct doctor *doctor, enum vendor vendor)
{
    const struct config *config = doctor->config;
    const char *name = vendors[vendor].toolkit, *folder = config->toolkits[vendor]
                                                              ? config->toolkits[vendor]
                                                              : vendors[vendor].default_toolkit;
    const char *version = vendor == VENDOR_NVIDIA ? cuda_version(folder) : NULL;
    if (!toolkit_is_at(vendor, folder))
        doctor_problem(
            doctor, SEVERITY_WARNING, name,
            text_format(
                "there is no %s in %s; the build does without, but your %s GPU programs need it",
                name, folder, vendors[vendor].maker),
            text_format("install %s, and name it with %s",
                        vendor == VENDOR_NVIDIA ? "the CUDA toolkit (ptxas)"
                                                : "ROCm's device libraries (rocm-device-libs)",
                        option_flag(vendor == VENDOR_NVIDIA ? OPT_CUDA_PATH : OPT_ROCM_PATH)));
    else if (version && version_compare(version, "13") >= 0 &&
             version_compare(config->llvm, "21.1.8") < 0)
        doctor_problem(doctor, SEVERITY_WARNING, name,
                       text_format("programs from CUDA %s (%s) link with LLVM %s, but its offload "
                                   "runtime cannot load them",
                                   version, folder, config->llvm),
                       "use CUDA 12 with this LLVM (--cuda-path), or LLVM 21.1.8 with this CUDA");
    else
        doctor_ok(doctor, name, folder);
}

void examine_software(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    const struct host *host = config->host;
    examine_compiler(doctor);
    examine_program(doctor, "CMake", "cmake", &host->cmake);
    examine_program(doctor, "Ninja", "ninja", &host->ninja);
    bool needs_psutil = config->tests.count && recipe_number(config->recipe, OPT_TEST_TIMEOUT);
    if (examine_program(doctor, "Python", "python", &host->python) && needs_psutil &&
        !host->has_psutil)
        doctor_problem(doctor, SEVERITY_ERROR, "psutil",
                       text_format("%s lacks psutil, which lit needs to stop a test that hangs",
                                   host->python.path),
                       text_format("%s; or use --test-timeout 0",
                                   how_to_install(node_get(requirements("programs"), "psutil"))));
    if (json_count(json_get(config->patches, "series")) && !path_find_program("patch"))
        doctor_problem(doctor, SEVERITY_ERROR, "patch", "patch is missing",
                       how_to_install(node_get(requirements("programs"), "patch")));
    if (!config->monorepo && host->clang_root)
        examine_installed_llvm(doctor);
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        if (config->gpus[vendor].count && config_has(config, "offload"))
            examine_toolkit(doctor, vendor);
}
