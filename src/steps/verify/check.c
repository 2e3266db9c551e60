#include "steps/verify/verifier.h"

#include "base/data.h"
#include "base/template.h"
#include "base/units.h"
#include "engine/explain.h"
#include "host/gpu/toolkit.h"
#include "host/host.h"
#include "model/checks.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

#include <string.h>

#define PROGRAM "./program"

enum { TIME_LIMIT = 300 };

/* One check, for one GPU or none, in a folder of its own. */
struct trial {
    struct verifier *verifier;
    const struct node *check;
    const char *name, *folder;
};

static void conclude(const struct trial *trial, const char *result, const char *detail)
{
    checks_add(trial->verifier->checks, trial->name, result, detail);
}

static const char *filled(const struct trial *trial, const char *text)
{
    return template_fill(text, trial->verifier->toolchain.placeholders);
}

/* Split before the placeholders are filled, so that a path with a space stays one word. */
static struct strings words_of(const struct trial *trial, const char *command)
{
    struct strings words = {0};
    while (*(command += strspn(command, " "))) {
        bool quoted = *command == '\'';
        size_t length = strcspn(command + quoted, quoted ? "'" : " ");
        strings_add(&words, filled(trial, text_slice(command + quoted, length)));
        command += length + (quoted ? 2 : 0);
    }
    return words;
}

/* Its output; or NULL, after concluding the check, unless it ends well and says `expected`. */
static const char *attempt(const struct trial *trial, const char *line, struct strings more,
                           const char *expected)
{
    const struct toolchain *toolchain = &trial->verifier->toolchain;
    struct command command = {.argv = words_of(trial, line),
                              .folder = trial->folder,
                              .environment = STRINGS(text_format("TMPDIR=%s", trial->folder)),
                              .clean_environment = true,
                              .time_limit = TIME_LIMIT};
    strings_add_all(&command.argv, more);
    if (!strchr(command.argv.items[0], '/'))
        command.argv.items[0] = toolchain_program(toolchain, command.argv.items[0]);

    /* With no lld of its own, a driver has to find the system's linker; and CMake, its tools. */
    if (!toolchain_has(toolchain, "lld") || !toolchain->manifest || text_starts(line, "${"))
        strings_add(&command.environment, "PATH=/usr/bin:/bin");
    if (node_get(trial->check, "gpu"))
        strings_add_all(&command.environment, trial->verifier->machine.environment);
    struct strings variables = node_words(trial->check, "environment");
    LIST_EACH (variable, variables)
        strings_add(&command.environment, filled(trial, *variable));

    struct outcome outcome = process_capture(&command);
    if (outcome.status == 0 && (!expected || strstr(outcome.output, expected)))
        return outcome.output;
    const char *what = outcome.status ? text_format("ended with status %d", outcome.status)
                                      : text_format("did not print '%s'", text_trim(expected));
    conclude(trial, "failed",
             text_trim(text_format("`%s` %s\n%s", shell_command(command.argv), what,
                                   explain_excerpt(outcome.output))));
    return NULL;
}

static const char *program_text(const char *name)
{
    const char *text = data_text(path_join("share/verify", name));
    return text ? text : data_text(path_join("offload/programs", name));
}

/* A package is verified on machines that never built anything. */
static bool has_programs(const struct trial *trial)
{
    const struct toolchain *toolchain = &trial->verifier->toolchain;
    struct strings commands = node_words(trial->check, "build");
    strings_add(&commands,
                node_text(trial->check, "run") ? node_text(trial->check, "run") : PROGRAM);
    LIST_EACH (command, commands) {
        const char *program = words_of(trial, *command).items[0];
        if (toolchain_has(toolchain, "distribution") && *program && !strchr(program, '/') &&
            !strings_have(json_strings(toolchain->manifest, "files"), path_join("bin", program))) {
            conclude(trial, "skipped", text_format("%s is not among the components", program));
            return false;
        }
        if (!*program) {
            conclude(trial, "skipped",
                     text_format("this machine has no %.*s", (int)strcspn(*command + 2, "}"),
                                 *command + 2));
            return false;
        }
    }
    return true;
}

static bool cmake_is_new_enough(const struct trial *trial)
{
    const char *least = node_text(trial->check, "least_cmake");
    const char *version =
        least ? host_find_tool(filled(trial, "${cmake}"), "--version").version : NULL;
    if (!version || version_compare(version, least) >= 0)
        return true;
    conclude(trial, "skipped",
             text_format("it needs CMake %s, and this machine has %s", least, version));
    return false;
}

static bool build(struct trial *trial, struct strings more_flags)
{
    struct verifier *verifier = trial->verifier;
    struct strings files = node_words(trial->check, "files"),
                   commands = node_words(trial->check, "build");
    trial->folder = folder_make_temporary(verifier->scratch, "", verifier->diag);
    bool ok = trial->folder && has_programs(trial) && cmake_is_new_enough(trial);
    LIST_EACH (file, files)
        ok = ok && file_write(path_join(trial->folder, *file), program_text(*file), verifier->diag);
    LIST_EACH (command, commands)
        ok = ok && attempt(trial, *command, more_flags, NULL);
    return ok;
}

static void run(const struct trial *trial)
{
    const char *command = node_text(trial->check, "run"),
               *expected = filled(trial, node_text(trial->check, "prints"));
    const char *output = attempt(trial, command ? command : PROGRAM, (struct strings){0}, expected);
    if (!output)
        return;
    const char *line = strstr(output, expected);
    while (line > output && line[-1] != '\n')
        line--;
    conclude(trial, "ran", text_trim(text_slice(line, strcspn(line, "\n"))));
}

static void keep(const struct trial *trial, const char *device)
{
    *LIST_ADD(trial->verifier->checked) =
        (struct program){{.device = device},
                         trial->name,
                         .path = path_join(trial->folder, PROGRAM),
                         .prints = node_text(trial->check, "prints"),
                         .time_limit = TIME_LIMIT};
}

static struct strings flags_without_toolkit(const struct trial *trial, enum vendor vendor)
{
    struct facts facts = {trial->verifier->toolchain.facts.llvm, STRINGS(vendors[vendor].key)};
    const struct node *ways = node_get(trial->check, "without_toolkit");
    struct strings conditions = node_keys(ways);
    LIST_EACH (condition, conditions)
        if (facts_hold(&facts, text_split(*condition, " ")))
            return node_words(ways, *condition);
    return (struct strings){0};
}

static void try_on_gpu(struct trial trial, const char *architecture)
{
    enum vendor vendor = gpu_vendor_of(architecture);
    const char *toolkit = vendors[vendor].toolkit;
    const char *problem =
        toolkit_build_fault(&trial.verifier->toolchain.toolkits[vendor], architecture).problem;
    trial.name = text_format("%s %s", trial.name, architecture);
    struct strings flags = problem ? flags_without_toolkit(&trial, vendor) : (struct strings){0};
    if (problem && !flags.count) {
        conclude(&trial, "skipped", text_format("it needs %s, and %s", toolkit, problem));
        return;
    }
    strings_add(&flags, text_format("--offload-arch=%s", architecture));
    if (!build(&trial, flags) || !attempt(&trial, "llvm-objdump --offloading " PROGRAM,
                                          (struct strings){0}, text_format(" %s\n", architecture)))
        return;
    const char *fault = offload_fault(&trial.verifier->toolchain, architecture);
    if (!fault)
        keep(&trial, architecture);
    const char *obstacle = problem ? text_format("built without %s, since %s", toolkit, problem)
                           : fault ? fault
                                   : machine_lacks(&trial.verifier->machine, architecture);
    if (obstacle)
        conclude(&trial, "compiled",
                 text_format("the program holds a %s image; not run: %s", architecture, obstacle));
    else
        run(&trial);
}

static void look_for_files(const struct trial *trial)
{
    const char *prefix = trial->verifier->toolchain.prefix;
    struct strings patterns = node_words(trial->check, "has"), found = {0};
    LIST_EACH (pattern, patterns) {
        struct strings paths = path_glob(prefix, *pattern);
        if (!paths.count) {
            conclude(trial, "failed", text_format("there is no %s", *pattern));
            return;
        }
        strings_add(&found, path_below(paths.items[0], prefix));
    }
    conclude(trial, "compiled",
             text_format("installed, and not run: %s", strings_join(found, ", ")));
}

void verify_row(struct verifier *verifier, const struct node *check)
{
    struct trial trial = {verifier, check, node_text(check, "name")};
    if (node_get(check, "has")) {
        look_for_files(&trial);
    } else if (node_get(check, "gpu")) {
        LIST_EACH (architecture, verifier->toolchain.architectures)
            try_on_gpu(trial, *architecture);
    } else if (build(&trial, (struct strings){0})) {
        if (node_get(check, "bundle"))
            keep(&trial, HOST_DEVICE);
        run(&trial);
    }
}
