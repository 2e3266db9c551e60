/* Programs, Python, and what the tests need. */
#include "doctor/doctor.h"

#include "engine/environment.h"
#include "model/quirks.h"
#include "os/path.h"
#include "os/process.h"
#include "os/stored.h"
#include "results/known.h"

#include <string.h>

static const char *least_version(const struct config *config, const struct node *required)
{
    const struct node *least = node_get(required, "least");
    struct facts facts = config_facts(config);
    for (size_t i = 0; least && i < least->children.count; i++)
        if (facts_hold(&facts, text_split(least->children.items[i].key, " ")))
            return least->children.items[i].text;
    return node_text(required, "least");
}

bool examine_program(struct doctor *doctor, const char *name, const char *kind,
                     const struct tool *tool, const char *remedy)
{
    const struct node *required = requirement("programs", kind);
    const char *least = least_version(doctor->config, required);
    if (tool->version && version_compare(tool->version, least) >= 0) {
        doctor_ok(doctor, name, text_format("%s %s", tool->path, tool->version));
        return true;
    }
    const char *detail = tool->version
                             ? text_format("%s is version %s, and LLVM needs %s or newer",
                                           tool->path, tool->version, least)
                             : text_format("%s is missing, or does not start", tool->path);
    doctor_problem(doctor, SEVERITY_ERROR, name, detail,
                   remedy ? remedy : how_to_install(required));
    return false;
}

static void examine_installed_llvm(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    struct strings files = STRINGS("lib/cmake/llvm/LLVMConfig.cmake"), missing = {0};
    if (config_device_architectures(config).count)
        strings_add_all(&files, STRINGS("bin/opt", "bin/llvm-link", "bin/ld.lld",
                                        "bin/{clang-offload-packager,llvm-offload-binary}"));
    if (config_has(config, "offload"))
        strings_add_all(&files,
                        STRINGS("bin/clang-linker-wrapper", "include/llvm/Config/llvm-config.h"));
    if (config->tests.count)
        strings_add_all(&files, STRINGS("bin/FileCheck", "bin/not"));
    LIST_EACH (file, files)
        if (!path_glob(config->host->clang_root, *file).count)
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

static void examine_by_name(struct doctor *doctor, const char *name)
{
    struct tool tool = host_find_tool(name, text_equal(name, "swig") ? "-version" : "--version");
    examine_program(doctor, name, name, &tool, NULL);
}

static void examine_ccache(struct doctor *doctor)
{
    const struct tool *cxx = &doctor->config->host->cxx;
    examine_by_name(doctor, "ccache");
    if (cxx->version && version_major(cxx->version) < 8)
        doctor_problem(doctor, SEVERITY_ERROR, "ccache",
                       text_format("%s cannot keep paths out of its objects", cxx->path),
                       "use GCC 8 or newer, or --no-ccache");
}

static void examine_python_part(struct doctor *doctor, const char *name, const char *script,
                                const struct node *required)
{
    const char *python = doctor->config->host->python.path;
    const char *version = process_ask(STRINGS(python, "-E", "-c", script)),
               *least = least_version(doctor->config, required);
    if (version && (!least || version_compare(version, least) >= 0))
        doctor_ok(doctor, name, python);
    else
        doctor_problem(doctor, SEVERITY_ERROR, name,
                       text_format("%s lacks %s%s, which the bindings need", python, name,
                                   least ? text_format(" %s or newer", least) : ""),
                       text_format("%s; or name another with --python", how_to_install(required)));
}

static void examine_bindings(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    bool wanted = config_is_on(config, OPT_PYTHON_BINDINGS),
         with_swig =
             config_has(config, "lldb") &&
             text_equal(pairs_get(plan_last_stage(doctor->plan)->cmake, "LLDB_ENABLE_SWIG"), "ON");
    struct facts facts = config_facts(config);
    LIST_EACH (module, requirement("python_modules", NULL)->children)
        if (wanted && facts_hold(&facts, node_words(module, "when")))
            examine_python_part(doctor, module->key,
                                text_format("import %s as m; print(m.__version__)", module->key),
                                module);
    if ((wanted && config_has(config, "mlir")) || with_swig)
        examine_python_part(doctor, "Python.h",
                            "import sysconfig; open(sysconfig.get_path('include') + '/Python.h')",
                            requirement("python_headers", NULL));
    if (with_swig)
        examine_by_name(doctor, "swig");
}

static void examine_gold_plugin(struct doctor *doctor)
{
    const char *headers = doctor->config->host->binutils_headers;
    if (!config_is_on(doctor->config, OPT_GOLD_PLUGIN))
        return;
    if (headers)
        doctor_ok(doctor, "gold_plugin", path_join(headers, "plugin-api.h"));
    else
        doctor_problem(
            doctor, SEVERITY_ERROR, "gold_plugin", "binutils' plugin-api.h is missing",
            text_format("%s, or add binutils' prefix to CMAKE_PREFIX_PATH; or use --no-gold-plugin",
                        how_to_install(requirement("binutils_headers", NULL))));
}

static void examine_source(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    const char *downloads = path_join(config->cache, "downloads");
    if (config->sources.folder || !recipe_switch(config->recipe, OPT_OFFLINE))
        return;
    const char *unpacked =
        json_text(stored_peek(path_join(config->work, ARCHIVE_FILE), "origin"), "sha256");
    LIST_EACH (origin, config->sources.origins)
        if (text_equal(origin->kind, "file") || path_exists(path_join(downloads, origin->name)) ||
            strings_have(origin->sha256, unpacked))
            return;
    doctor_problem(
        doctor, SEVERITY_ERROR, "source",
        text_format("the source of LLVM %s is not in %s, and --offline forbids a download",
                    config->llvm, downloads),
        "run `llboot fetch` on a machine that has a network and shares this folder, or give "
        "--source an archive");
}

static void examine_library_path(struct doctor *doctor)
{
    const struct host *host = doctor->config->host;
    struct strings tools = STRINGS(host->cmake.path, host->ninja.path, host->python.path),
                   others = environment_other_llvms(doctor->plan);
    if (!host->needs_library_path || !others.count)
        return;
    LIST_EACH (tool, tools) {
        struct command command = {STRINGS(*tool, "--version"),
                                  .environment = environment_for(doctor->plan, NULL),
                                  .clean_environment = true};
        if (process_capture(&command).status)
            doctor_problem(doctor, SEVERITY_ERROR, "LD_LIBRARY_PATH",
                           text_format("%s does not start without %s, where the new compilers "
                                       "would find another LLVM's libraries",
                                       *tool, strings_join(others, ", ")),
                           "use one that does; or, if those are of another version, pass the "
                           "variable on with --env");
    }
}

static void examine_test_conditions(struct doctor *doctor)
{
    struct strings tests = doctor->config->tests;
    if (doctor->config->host->root && llvm_has_quirk(doctor->config->llvm, "tests-fail-as-root") &&
        (strings_have(tests, "llvm") || strings_have(tests, "clang") || strings_have(tests, "lld")))
        doctor_problem(doctor, SEVERITY_NOTE, "tests",
                       "as root, the tests that expect 'Permission denied' fail",
                       "build as another user, or list them with --known and `when: root`");
    if ((strings_have(tests, "lldb") || strings_have(tests, "compiler-rt")) &&
        !strings_have(known_facts_here(), "ptrace"))
        doctor_problem(doctor, SEVERITY_WARNING, "tests",
                       "this machine forbids ptrace, so tests of lldb and the sanitizers fail",
                       "have root run `sysctl kernel.yama.ptrace_scope=1`, or leave them out: "
                       "--tests=-lldb,-compiler-rt");
}

/* Ninja cuts a path in a depfile at these, takes the pieces for missing files, and so compiles
 * everything again whenever it is started: for the tests, and for the install. */
static void examine_paths_for_ninja(struct doctor *doctor)
{
    static const char unreadable[] = "'&<>^`";
    const struct config *config = doctor->config;
    const char *paths[] = {[OPT_WORK] = config->work,
                           [OPT_BUILD_SYSROOT] = config->build_sysroot,
                           [OPT_SYSROOT] = recipe_text(config->recipe, OPT_SYSROOT)};
    for (enum option_id id = 0; id < COUNT_OF(paths); id++) {
        const char *bad = paths[id] ? strpbrk(paths[id], unreadable) : NULL;
        if (bad)
            doctor_problem(doctor, SEVERITY_ERROR, "paths",
                           text_format("%s has a %c in it, so Ninja would compile everything again "
                                       "each time that it starts",
                                       paths[id], *bad),
                           text_format("give %s a folder whose path has none of %s",
                                       option_flag(id), unreadable));
    }
}

void examine_software(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    const struct host *host = config->host;
    examine_program(doctor, "CMake", "cmake", &host->cmake, NULL);
    examine_program(doctor, "Ninja", "ninja", &host->ninja, NULL);
    examine_paths_for_ninja(doctor);
    bool needs_psutil = config->tests.count && recipe_number(config->recipe, OPT_TEST_TIMEOUT);
    if (examine_program(doctor, "Python", "python", &host->python,
                        how_to_correct(config, OPT_PYTHON)) &&
        needs_psutil && !host->has_psutil)
        doctor_problem(doctor, SEVERITY_ERROR, "psutil",
                       text_format("%s lacks psutil, which lit needs to stop a test that hangs",
                                   host->python.path),
                       text_format("%s; or use --test-timeout 0",
                                   how_to_install(requirement("programs", "psutil"))));
    if (config->sources.patches.count && !path_find_program("patch"))
        doctor_problem(doctor, SEVERITY_ERROR, "patch", "patch is missing",
                       how_to_install(requirement("programs", "patch")));
    if (!config->monorepo && host->clang_root)
        examine_installed_llvm(doctor);
    if (host->python.version)
        examine_bindings(doctor);
    struct facts facts = config_facts(config);
    LIST_EACH (program, requirement("programs", NULL)->children)
        if (node_get(program, "when") && facts_hold(&facts, node_words(program, "when")))
            examine_by_name(doctor, program->key);
    examine_gold_plugin(doctor);
    examine_source(doctor);
    examine_library_path(doctor);
    if (config_is_on(config, OPT_CCACHE))
        examine_ccache(doctor);
    if (config->workers.count ||
        (config->workers_from_slurm &&
         (host->slurm_nodes > 1 || recipe_number(config->recipe, OPT_SLURM_NODES) > 1)))
        examine_by_name(doctor, "distcc");
    examine_test_conditions(doctor);
    examine_toolkits(doctor);
}
