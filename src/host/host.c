#include "host/host.h"

#include "base/facts.h"
#include "host/git.h"
#include "host/libraries.h"
#include "host/llvm_source.h"
#include "model/releases.h"
#include "os/input.h"
#include "os/path.h"
#include "os/process.h"
#include "os/stored.h"
#include "recipe/values.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

struct tool host_find_tool(const char *name, const char *version_flag)
{
    const char *path = path_find_program(name);
    const char *answer = path ? process_ask(STRINGS(path, version_flag)) : NULL;
    const char *number = answer ? strpbrk(answer, "0123456789") : NULL;
    return (struct tool){path ? path : name,
                         number ? text_slice(number, strspn(number, "0123456789.")) : NULL};
}

/* gcc-13 has g++-13 beside it, and clang-19 has clang++-19. */
static const char *partner_of(const char *compiler, bool want_cxx)
{
    static const char *const pairs[][2] = {{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};
    const char *name = path_name(compiler);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strstr(name, pairs[i][!want_cxx]))
            return text_format("%.*s%s", (int)(name - compiler), compiler,
                               text_replace(name, pairs[i][!want_cxx], pairs[i][want_cxx]));
    return want_cxx ? "g++" : "gcc";
}

/* Only the preset `runtimes` starts from a clang. With no version named, that is the one of the
 * default release, or else the newest that is installed. */
static const char *default_cc(const struct recipe *recipe, const struct host *host)
{
    if (!text_equal(recipe_text(recipe, OPT_PRESET), "runtimes"))
        return "gcc";
    const char *named = recipe_chose(recipe, OPT_LLVM) ? recipe_text(recipe, OPT_LLVM)
                        : host->source_version         ? host->source_version
                                                       : host->kept_version;
    struct strings versions = STRINGS(named ? named : recipe_text(recipe, OPT_LLVM)),
                   known = releases_known();
    for (size_t i = known.count; !named && i > 0; i--)
        strings_add(&versions, known.items[i - 1]);
    LIST_EACH (version, versions)
        if (path_find_program(text_format("clang-%d", version_major(*version))))
            return text_format("clang-%d", version_major(*version));
    return "clang";
}

static const char *folder_of_library(const char *compiler, const char *library, bool follow_link)
{
    const char *file = process_ask(STRINGS(compiler, text_format("-print-file-name=%s", library)));
    if (!file || !path_exists(file))
        return NULL;
    return follow_link ? path_parent(path_real(file)) : path_real(path_parent(file));
}

static void probe_compilers(const struct recipe *recipe, struct host *host)
{
    const char *cc = recipe_text(recipe, OPT_HOST_CC), *cxx = recipe_text(recipe, OPT_HOST_CXX);
    if (!cc)
        cc = cxx ? partner_of(cxx, false) : default_cc(recipe, host);
    const char *banner = process_ask(STRINGS(cc, "--version"));
    host->is_clang = banner && strstr(banner, "clang version");
    const char *version_flag = host->is_clang ? "-dumpversion" : "-dumpfullversion";
    host->cc = host_find_tool(cc, version_flag);
    host->cxx = host_find_tool(cxx ? cxx : partner_of(host->cc.path, true), version_flag);
    if (!host->cc.version || !host->cxx.version)
        return;
    if (host->is_clang) {
        host->clang_root = path_parent(path_parent(path_real(host->cc.path)));
        host->clang_triple = process_ask(STRINGS(host->cc.path, "-dumpmachine"));
    }
    host->gcc_folder = folder_of_library(host->cxx.path, "crtbegin.o", false);
    const char *libraries = folder_of_library(host->cxx.path, "libstdc++.so", true);
    if (libraries && !text_starts(libraries, "/usr/lib") && !text_starts(libraries, "/lib"))
        host->gcc_libraries = libraries;
}

/* lit's time limits need psutil, so a Python that has it wins over one earlier on PATH. */
static void probe_python(const char *chosen, struct host *host)
{
    static const char script[] =
        "import sys, importlib.util as u; print(sys.executable); "
        "print('%d.%d' % sys.version_info[:2]); print(bool(u.find_spec('psutil')))";
    host->python.path = chosen ? chosen : "python3";
    struct strings candidates = path_find_programs(host->python.path);
    if (chosen && candidates.count)
        candidates.count = 1;
    LIST_EACH (candidate, candidates) {
        const char *answer = process_ask(STRINGS(*candidate, "-E", "-c", script));
        struct strings lines = text_split(answer ? answer : "", "\n");
        if (lines.count != 3)
            continue;
        host->has_psutil = text_equal(lines.items[2], "True");
        if (host->has_psutil || !host->python.version)
            host->python = (struct tool){lines.items[0], lines.items[1]};
        if (host->has_psutil)
            return;
    }
}

/* Lmod and Environment Modules both list what is loaded, as in GCCcore/13.3.0:zlib/1.3. */
static const char *loaded_module(const char *pattern)
{
    struct strings loaded =
        text_split(variable("LOADEDMODULES") ? variable("LOADEDMODULES") : "", ":");
    LIST_EACH (module, loaded)
        if (fnmatch(text_format("?(*/)%s", pattern), text_lower(*module), FNM_EXTMATCH) == 0)
            return *module;
    return NULL;
}

static void probe_modules(struct host *host)
{
    if (host->gcc_libraries) /* or else it is the system's GCC */
        host->gcc_module =
            loaded_module(text_format("@(gcc|gcccore|gnu)*([0-9])[/-]%s*",
                                      path_name(host->gcc_folder ? host->gcc_folder : "")));
    host->toolkit_modules[VENDOR_NVIDIA] = loaded_module("cuda?(core|?(-)toolkit)?([/-][0-9]*)");
    host->toolkit_modules[VENDOR_AMD] = loaded_module("rocm?([/-][0-9]*)");
}

static bool needs_library_path(const struct host *host)
{
    const struct strings probes[] = {
        STRINGS(host->cxx.path, "-x", "c++", "-c", "/dev/null", "-o", "/dev/null"),
        STRINGS("ld", "--version"),
        STRINGS(host->cmake.path, "--version"),
        STRINGS(host->ninja.path, "--version"),
        STRINGS(host->python.path, "-E", "-c", "import json, hashlib"),
    };
    for (size_t i = 0; variable("LD_LIBRARY_PATH") && i < COUNT_OF(probes); i++)
        if (process_capture(
                &(struct command){.argv = probes[i], .environment = STRINGS("LD_LIBRARY_PATH=")})
                .status)
            return true;
    return false;
}

static void probe_named_files(const struct recipe *recipe, struct host *host, struct diag *diag)
{
    struct strings patches = recipe_list(recipe, OPT_PATCHES);
    LIST_EACH (path, patches) {
        const char *text = input_read_all(*path, diag);
        if (text)
            *LIST_ADD(host->patches) = (struct patch){*path, text};
    }
    probe_libraries(recipe, host);
    const char *train = recipe_text(recipe, OPT_TRAIN);
    host->train = train ? path_find_program(train) : NULL;
    host->train_exists = train && path_exists(train);
}

const char *host_cache(const struct recipe *recipe)
{
    const char *home = variable("XDG_CACHE_HOME");
    return recipe_text(recipe, OPT_CACHE)
               ? recipe_text(recipe, OPT_CACHE)
               : path_absolute("llboot",
                               home && *home == '/' ? home : path_join(path_home(), ".cache"));
}

static void probe_source(const struct recipe *recipe, struct host *host)
{
    const char *source = recipe_text(recipe, OPT_SOURCE), *ref = recipe_text(recipe, OPT_REF);
    host->source_exists = source && path_exists(source);
    host->source_is_folder = source && path_is_folder(source);
    if (!source || !ref) {
        host->source_version = host->source_is_folder ? tree_version(source) : NULL;
        host->head = host->source_is_folder ? git_commit(source, "HEAD") : NULL;
        return;
    }
    const char *repository = value_is_url(source) ? git_mirror(host->cache, source) : source;
    host->repository = git_is_repository(repository) ? repository : NULL;
    host->commit = git_commit(repository, value_is_url(source) ? git_mirrored(ref) : ref);
    host->source_version = host->commit ? git_llvm_version(repository, host->commit) : NULL;
}

static void probe_kept_version(const struct recipe *recipe, struct host *host)
{
    const char *work = recipe_text(recipe, OPT_WORK), *prefix = recipe_text(recipe, OPT_PREFIX);
    if (work)
        host->kept_version =
            json_text(stored_peek(path_join(work, PLAN_FILE), "plan"), "llvm_version");
    if (prefix && !host->kept_version)
        host->kept_version =
            json_text(stored_peek(path_join(prefix, MANIFEST_PATH), "manifest"), "llvm_version");
}

struct host host_probe(const struct recipe *recipe, struct diag *diag)
{
    struct utsname system;
    uname(&system);
    struct host host = {
        .machine = text_copy(system.machine),
        .resources = resources_allocated(),
        .slurm_nodes = resources_slurm_nodes(),
        .cache = host_cache(recipe),
        .root = geteuid() == 0,
        .cmake = host_find_tool("cmake", "--version"),
        .ninja = host_find_tool("ninja", "--version"),
        .assembler = path_find_program("as"),
        .linker = path_find_program("ld"),
        .toolkits = {variable("CUDA_HOME"), variable("ROCM_PATH")},
    };
    probe_source(recipe, &host);
    probe_kept_version(recipe, &host);
    probe_compilers(recipe, &host);
    probe_python(recipe_text(recipe, OPT_PYTHON), &host);
    probe_modules(&host);
    host.needs_library_path = needs_library_path(&host);
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        host.listed_gpus[vendor] = gpu_from_environment(vendor);
        host.present_gpus[vendor] = gpu_from_machine(vendor);
    }
    struct strings names = STRINGS("CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH", "LD_LIBRARY_PATH");
    strings_add_all(&names, recipe_list(recipe, OPT_KEEP_ENV));
    LIST_EACH (name, names)
        if (getenv(*name))
            pairs_put(&host.variables, *name, getenv(*name));
    probe_named_files(recipe, &host, diag);
    return host;
}
