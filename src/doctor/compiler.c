/* The host's compiler. It is tried, not only looked for. */
#include "doctor/bench.h"

#include "base/data.h"
#include "engine/environment.h"
#include "engine/explain.h"
#include "host/llvm_source.h"
#include "os/elf.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "plan/plan.h"

#include <string.h>

const char *try_program(const struct bench *bench, bool is_cxx, const char *text,
                        struct strings flags)
{
    const struct host *host = bench->config->host;
    const char *source = is_cxx ? "probe.cpp" : "probe.c";
    file_write(path_join(bench->scratch, source), text, &(struct diag){0});
    struct command command = {
        .argv = STRINGS(is_cxx ? host->cxx.path : host->cc.path, source, "-o", "probe"),
        .folder = bench->scratch,
        .environment = environment_for(bench->doctor->plan,
                                       plan_step_of(bench->doctor->plan, STEP_BUILD, NULL)),
        .clean_environment = true};
    strings_add_all(&command.argv, flags);
    if (bench->sysroot)
        strings_add(&command.argv, text_format("--sysroot=%s", bench->sysroot));
    LIST_EACH (folder, bench->config->run_paths)
        strings_add(&command.argv, text_format("-Wl,-rpath,%s", *folder));
    struct outcome outcome = process_capture(&command);
    return outcome.status ? explain_excerpt(outcome.output) : NULL;
}

/* Each stage's lld must read the host's start-up files. */
static void examine_compressed_sections(const struct bench *bench)
{
    const struct config *config = bench->config;
    bool zlib = config_is_on(config, OPT_ZLIB), zstd = config_is_on(config, OPT_ZSTD);
    if ((zlib && zstd) || (config->stages == 1 && !config_has(config, "lld")))
        return;
    struct strings files = STRINGS("Scrt1.o", "crtbeginS.o", "libc_nonshared.a", "libgcc.a",
                                   "libgcc_eh.a", "libstdc++_nonshared.a");
    LIST_EACH (file, files) {
        const char *path =
            process_ask(STRINGS(config->host->cc.path, text_format("-print-file-name=%s", *file)));
        struct strings used = path ? elf_compressions(path) : (struct strings){0};
        const char *needed = !zlib && strings_have(used, "zlib")   ? "zlib"
                             : !zstd && strings_have(used, "zstd") ? "zstd"
                                                                   : NULL;
        if (needed) {
            doctor_problem(
                bench->doctor, SEVERITY_ERROR, needed,
                text_format("%s is off, and lld needs it to read the compressed sections of %s",
                            needed, path),
                text_format("use --%s on", needed));
            return;
        }
    }
}

/* The source says whether the new clang will know it. Until that is there, the host's compiler is
 * asked. */
static void examine_cpu(const struct bench *bench)
{
    const struct config *config = bench->config;
    const char *remedy = "check its spelling against `clang --print-supported-cpus`",
               *cpu = recipe_text(config->recipe, OPT_CPU),
               *folder = config->sources.commit   ? NULL
                         : config->sources.folder ? config->sources.folder
                                                  : config->tree;
    bool at_hand = folder && text_equal(tree_version(folder), config->llvm);
    if (!config->cpu_flag)
        return;
    if (config->stages > 1 && at_hand) {
        if (tree_lacks_cpu(folder, config->backend, cpu) && !config->host->patches.count)
            doctor_problem(bench->doctor, SEVERITY_ERROR, "cpu",
                           text_format("LLVM %s knows no CPU named %s", config->llvm, cpu), remedy);
    } else if (try_program(bench, false, "int main(void) { return 0; }\n",
                           STRINGS(config->cpu_flag))) {
        doctor_problem(
            bench->doctor, config->stages == 1 ? SEVERITY_ERROR : SEVERITY_WARNING, "cpu",
            text_format(
                "%s does not know %s%s", config->host->cc.path, config->cpu_flag,
                config->stages == 1
                    ? ""
                    : "; once the source is there, the build stops if clang does not either"),
            remedy);
    }
}

static void examine_habits(const struct bench *bench)
{
    const struct host *host = bench->config->host;
    const char *machine = process_ask(STRINGS(host->cc.path, "-dumpmachine")),
               *failure = try_program(bench, false, "int probe;\n", STRINGS("-Werror", "-c"));
    if (bench->config->monorepo && strings_match(STRINGS("*-@(musl|uclibc)*"), machine))
        doctor_problem(bench->doctor, SEVERITY_ERROR, "C library",
                       text_format("%s compiles for %s, and llboot builds toolchains for glibc",
                                   host->cc.path, machine),
                       "name a compiler for glibc with --host-cc");
    if (failure)
        doctor_problem(
            bench->doctor, SEVERITY_ERROR, "C compiler",
            text_format(
                "%s warns on every compile, so all of CMake's probes with -Werror would fail:\n%s",
                host->cc.path, failure),
            "if it is a wrapper that adds link flags, give --host-cc the real compiler; llboot "
            "sets run paths itself");
}

static void examine_headers(const struct bench *bench)
{
    const struct config *config = bench->config;
    struct facts facts = config_facts(config);
    LIST_EACH (probe, node_get(data_yaml("stages/probes.yaml"), "programs")->children) {
        const char *failure =
            facts_hold(&facts, node_words(probe, "when"))
                ? try_program(bench, true, node_text(probe, "text"), STRINGS("-fsyntax-only", "-w"))
                : NULL;
        /* The user's own patches or source may have the fix. */
        if (failure)
            doctor_problem(bench->doctor,
                           config->host->patches.count || config->sources.folder ? SEVERITY_WARNING
                                                                                 : SEVERITY_ERROR,
                           node_text(probe, "name"),
                           text_format("%s:\n%s", node_text(probe, "problem"), failure),
                           node_text(probe, "remedy"));
    }
}

static void examine_with(const struct bench *bench)
{
    const char *failure = try_program(
        bench, true, "#include <optional>\nint main() { delete new std::optional<int>(); }\n",
        STRINGS("-std=c++17"));
    if (failure) {
        doctor_problem(bench->doctor, SEVERITY_ERROR, "C++17",
                       text_format("%s cannot build a C++17 program:\n%s",
                                   bench->config->host->cxx.path, failure),
                       "install its C++ library and binutils, name another with --host-cc, or pass "
                       "on a variable that it needs with --keep-env");
        return;
    }
    doctor_ok(bench->doctor, "C++17", "compiles and links");
    examine_libraries(bench);
    examine_compressed_sections(bench);
    examine_cpu(bench);
    examine_habits(bench);
    examine_headers(bench);
}

/* Where only one of the two compilers is named, the other is looked for beside it. */
static const char *compiler_remedy(const struct config *config, enum option_id own,
                                   enum option_id partner)
{
    if (recipe_text(config->recipe, own))
        return how_to_correct(config, own);
    if (recipe_text(config->recipe, partner))
        return text_format("it should lie beside %s (%s): install it, or name it with %s",
                           recipe_text(config->recipe, partner),
                           recipe_place(config->recipe, partner),
                           own == OPT_HOST_CC ? "--host-cc" : "--host-cxx");
    return config->monorepo ? NULL
                            : text_format("install clang-%d, or name it with --host-cc",
                                          version_major(config->llvm));
}

void examine_compiler(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    const char *kind = config->host->is_clang ? "clang" : "gcc";
    bool present = examine_program(doctor, "C compiler", kind, &config->host->cc,
                                   compiler_remedy(config, OPT_HOST_CC, OPT_HOST_CXX));
    if (!examine_program(doctor, "C++ compiler", kind, &config->host->cxx,
                         compiler_remedy(config, OPT_HOST_CXX, OPT_HOST_CC)) ||
        !present)
        return;
    if (recipe_text(config->recipe, OPT_SYSROOT) && !path_exists(config->loader)) {
        doctor_problem(doctor, SEVERITY_ERROR, "sysroot",
                       text_format("the sysroot has no loader %s", config->loader),
                       "give --sysroot the folder that holds usr/include and that loader");
        return;
    }
    struct diag trouble = {0};
    const char *scratch = folder_make_temporary(path_absolute(path_temporary_folder(), NULL),
                                                "llboot-doctor-", &trouble);
    if (!scratch) {
        doctor_problem(doctor, SEVERITY_ERROR, "temporary folder", trouble.messages.items[0].what,
                       "set TMPDIR to a folder that you may write to");
        return;
    }
    struct bench bench = {doctor, config, scratch, recipe_text(config->recipe, OPT_SYSROOT)};
    examine_with(&bench);
    tree_remove(scratch, &trouble);
}
