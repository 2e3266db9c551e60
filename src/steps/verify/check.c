/* The rows of share/verify/checks.yaml. Their programs are built side by side, and run in turn,
 * since a GPU may serve only one process at a time. */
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
#define FAULT_FILE "llboot-fault"

enum { TIME_LIMIT = 300 };

/* One check, for one GPU or none, in a folder of its own. */
struct trial {
    struct verifier *verifier;
    const struct node *check;
    const char *name, *folder;
    const char *architecture;  /* may be NULL, as may the next two */
    const char *toolkit_fault; /* why it is built without CUDA or ROCm */
    const char *skipped;       /* why it is not built */
    struct strings flags;      /* for each command of its build */
};

struct trials {
    struct trial *items;
    size_t count, capacity;
};

struct attempt {
    const char *output;
    const char *fault; /* NULL if it ended well, and said what was expected */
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

static struct attempt attempt(const struct trial *trial, const char *line, struct strings more,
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
        return (struct attempt){outcome.output};
    const char *what = outcome.status ? text_format("ended with status %d", outcome.status)
                                      : text_format("did not print '%s'", text_trim(expected));
    return (struct attempt){.fault =
                                text_trim(text_format("`%s` %s\n%s", shell_command(command.argv),
                                                      what, explain_excerpt(outcome.output)))};
}

static const char *program_text(const char *name)
{
    const char *text = data_text(path_join("share/verify", name));
    return text ? text : data_text(path_join("offload/programs", name));
}

/* NULL if it lacks nothing. A package is verified on machines that never built anything. */
static const char *what_it_lacks(const struct trial *trial)
{
    const struct toolchain *toolchain = &trial->verifier->toolchain;
    struct strings commands = node_words(trial->check, "build");
    strings_add(&commands,
                node_text(trial->check, "run") ? node_text(trial->check, "run") : PROGRAM);
    LIST_EACH (command, commands) {
        const char *program = words_of(trial, *command).items[0];
        if (toolchain_has(toolchain, "distribution") && *program && !strchr(program, '/') &&
            !strings_have(json_strings(toolchain->manifest, "files"), path_join("bin", program)))
            return text_format("%s is not among the components", program);
        if (!*program)
            return text_format("this machine has no %.*s", (int)strcspn(*command + 2, "}"),
                               *command + 2);
    }
    const char *least = node_text(trial->check, "least_cmake");
    const char *version =
        least ? host_find_tool(filled(trial, "${cmake}"), "--version").version : NULL;
    return version && version_compare(version, least) < 0
               ? text_format("it needs CMake %s, and this machine has %s", least, version)
               : NULL;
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

static struct trial for_gpu(struct trial trial, const char *architecture)
{
    enum vendor vendor = gpu_vendor_of(architecture);
    const char *problem =
        toolkit_build_fault(&trial.verifier->toolchain.toolkits[vendor], architecture).problem;
    trial.name = text_format("%s %s", trial.name, architecture);
    trial.architecture = architecture;
    if (problem) {
        trial.flags = flags_without_toolkit(&trial, vendor);
        trial.toolkit_fault =
            text_format("built without %s, since %s", vendors[vendor].toolkit, problem);
        if (!trial.flags.count)
            trial.skipped = text_format("it needs %s, and %s", vendors[vendor].toolkit, problem);
    }
    strings_add(&trial.flags, text_format("--offload-arch=%s", architecture));
    return trial;
}

static struct trials list_trials(struct verifier *verifier)
{
    struct trials trials = {0};
    LIST_EACH (check, data_yaml("share/verify/checks.yaml")->children) {
        if (!facts_hold(&verifier->toolchain.facts, node_words(check, "when")))
            continue;
        struct trial trial = {verifier, check, node_text(check, "name")};
        trial.skipped = what_it_lacks(&trial);
        if (!node_get(check, "gpu"))
            *LIST_ADD(trials) = trial;
        else
            LIST_EACH (architecture, verifier->toolchain.architectures)
                *LIST_ADD(trials) = for_gpu(trial, *architecture);
    }
    LIST_EACH (trial, trials)
        trial->folder =
            text_format("%s/check-%zu", verifier->scratch, (size_t)(trial - trials.items));
    return trials;
}

static bool build(const void *trials, size_t index, struct diag *diag)
{
    const struct trial *trial = (const struct trial *)trials + index;
    struct strings files = node_words(trial->check, "files"),
                   commands = node_words(trial->check, "build");
    if (trial->skipped)
        return true;
    bool ok = folder_make(trial->folder, diag);
    LIST_EACH (file, files)
        ok = ok && file_write(path_join(trial->folder, *file), program_text(*file), diag);
    const char *fault = NULL;
    LIST_EACH (command, commands)
        if (ok && !fault)
            fault = attempt(trial, *command, trial->flags, NULL).fault;
    if (ok && !fault && trial->architecture)
        fault = attempt(trial, "llvm-objdump --offloading " PROGRAM, (struct strings){0},
                        text_format(" %s\n", trial->architecture))
                    .fault;
    return ok && (!fault || file_write(path_join(trial->folder, FAULT_FILE), fault, diag));
}

static void run(const struct trial *trial)
{
    const char *command = node_text(trial->check, "run"),
               *expected = filled(trial, node_text(trial->check, "prints"));
    struct attempt ran = attempt(trial, command ? command : PROGRAM, (struct strings){0}, expected);
    if (ran.fault) {
        conclude(trial, "failed", ran.fault);
        return;
    }
    const char *line = strstr(ran.output, expected);
    while (line > ran.output && line[-1] != '\n')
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

static void run_on_gpu(const struct trial *trial)
{
    const char *architecture = trial->architecture,
               *fault = offload_fault(&trial->verifier->toolchain, architecture);
    if (!fault)
        keep(trial, architecture);
    const char *obstacle = trial->toolkit_fault ? trial->toolkit_fault
                           : fault              ? fault
                                   : machine_lacks(&trial->verifier->machine, architecture);
    if (obstacle)
        conclude(trial, "compiled",
                 text_format("the program holds a %s image; not run: %s", architecture, obstacle));
    else
        run(trial);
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

static void finish(const struct trial *trial)
{
    const char *fault = file_read(path_join(trial->folder, FAULT_FILE), NULL);
    if (trial->skipped) {
        conclude(trial, "skipped", trial->skipped);
    } else if (fault) {
        conclude(trial, "failed", fault);
    } else if (node_get(trial->check, "has")) {
        look_for_files(trial);
    } else if (trial->architecture) {
        run_on_gpu(trial);
    } else {
        if (node_get(trial->check, "bundle"))
            keep(trial, HOST_DEVICE);
        run(trial);
    }
}

bool verify_rows(struct verifier *verifier)
{
    struct trials trials = list_trials(verifier);
    if (!verify_fan_out(&verifier->extras, trials.count, build, trials.items))
        return diag_error(verifier->diag, NULL, "the programs to check could not be built in %s",
                          verifier->scratch);
    LIST_EACH (trial, trials)
        finish(trial);
    return true;
}
