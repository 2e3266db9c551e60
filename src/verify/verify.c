#include "verify/verify.h"

#include "base/data.h"
#include "base/facts.h"
#include "base/units.h"
#include "gpu/detect.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "report/checks.h"
#include "report/table.h"
#include "run/explain.h"
#include "verify/toolchain.h"

#include <string.h>

#define CHECKS "offload/checks.yaml"
#define PROGRAM "./program"

enum { TIME_LIMIT = 300 };

struct verifier {
    struct toolchain toolchain;
    const char *scratch;
    json_object *checks;
    struct diag *diag;
};

/* Its output; or NULL, after adding the check as failed, unless it ends well and says `expected`.
 */
static const char *attempt(struct verifier *verifier, const char *name, struct strings argv,
                           struct strings variables, const char *expected)
{
    struct command command = {.argv = argv,
                              .folder = verifier->scratch,
                              .clean_environment = true,
                              .time_limit = TIME_LIMIT};
    command.environment = STRINGS(text_format("TMPDIR=%s", verifier->scratch));
    strings_add_all(&command.environment, variables);
    /* With no lld of its own, a driver has to find the system's linker. */
    if (!strings_have(verifier->toolchain.components, "lld") || !verifier->toolchain.manifest)
        strings_add(&command.environment, "PATH=/usr/bin:/bin");
    struct outcome outcome = process_capture(&command);
    if (outcome.status == 0 && (!expected || strstr(outcome.output, expected)))
        return text_trim(outcome.output);
    const char *what = outcome.status ? text_format("ended with status %d", outcome.status)
                                      : text_format("did not print '%s'", expected);
    checks_add(verifier->checks, name, "failed",
               text_trim(text_format("`%s` %s\n%s", shell_command(argv), what,
                                     explain_excerpt(outcome.output))));
    return NULL;
}

static bool build(struct verifier *verifier, const char *name, const struct node *check,
                  struct strings more_flags)
{
    const char *source = node_text(check, "source"), *triple = verifier->toolchain.triple;
    struct strings argv = STRINGS(
        toolchain_program(&verifier->toolchain, node_text(check, "driver")), source, "-o", PROGRAM);
    struct strings flags = node_words(check, "flags");
    LIST_EACH (flag, flags)
        strings_add(&argv, text_replace(*flag, "${triple}", triple ? triple : ""));
    strings_add_all(&argv, more_flags);
    return tree_remove(path_join(verifier->scratch, PROGRAM), verifier->diag) &&
           file_write(path_join(verifier->scratch, source),
                      data_text(path_join("offload/programs", source)), verifier->diag) &&
           attempt(verifier, name, argv, (struct strings){0}, NULL);
}

static void run(struct verifier *verifier, const char *name, const struct node *check)
{
    const char *output = attempt(verifier, name, STRINGS(PROGRAM), node_words(check, "environment"),
                                 node_text(check, "prints"));
    if (output)
        checks_add(verifier->checks, name, "ran", output);
}

static void check_on_gpu(struct verifier *verifier, const struct node *check,
                         const char *architecture)
{
    const struct toolchain *toolchain = &verifier->toolchain;
    enum vendor vendor =
        text_starts(architecture, vendors[VENDOR_NVIDIA].prefix) ? VENDOR_NVIDIA : VENDOR_AMD;
    const char *name = text_format("%s %s", node_text(check, "name"), architecture),
               *toolkit = vendors[vendor].toolkit;
    struct strings flags = STRINGS(text_format("--offload-arch=%s", architecture));
    if (!toolchain->toolkits[vendor])
        strings_add_all(&flags,
                        node_words(node_get(check, "without_toolkit"), vendors[vendor].key));
    struct strings inspect =
        STRINGS(toolchain_program(toolchain, "llvm-objdump"), "--offloading", PROGRAM);
    if (!build(verifier, name, check, flags) ||
        !attempt(verifier, name, inspect, (struct strings){0}, text_format(" %s\n", architecture)))
        return;

    if (strings_have(gpu_names_in(vendor, gpu_from_machine(vendor)), architecture) &&
        toolchain->toolkits[vendor]) {
        run(verifier, name, check);
        return;
    }
    const char *caveat = toolchain->toolkits[vendor]
                             ? "this machine has no such GPU"
                             : text_format("built without %s, which is not installed", toolkit);
    checks_add(verifier->checks, name, "compiled",
               text_format("the program holds a %s image; not run: %s", architecture, caveat));
}

static void check_files(struct verifier *verifier)
{
    struct strings files = json_strings(verifier->toolchain.manifest, "files"), missing = {0};
    LIST_EACH (file, files) {
        const char *path = path_join(verifier->toolchain.prefix, *file);
        if (!path_exists(path) && !file_link_target(path))
            strings_add(&missing, *file);
    }
    if (!verifier->toolchain.manifest)
        checks_add(verifier->checks, "files", "skipped",
                   "llboot did not install this toolchain, so it has no list of files");
    else if (missing.count)
        checks_add(verifier->checks, "files", "failed",
                   text_format("%zu of the installed files are missing, such as %s", missing.count,
                               missing.items[0]));
    else
        checks_add(verifier->checks, "files", "ran",
                   text_format("all %s are there", count_text(files.count)));
}

static void check_row(struct verifier *verifier, const struct node *check)
{
    const char *name = node_text(check, "name");
    if (node_get(check, "without_toolkit")) {
        LIST_EACH (architecture, verifier->toolchain.architectures)
            check_on_gpu(verifier, check, *architecture);
    } else if (node_get(check, "tool")) {
        const char *output = attempt(
            verifier, name,
            STRINGS(toolchain_program(&verifier->toolchain, node_text(check, "tool")), "--version"),
            (struct strings){0}, node_text(check, "prints"));
        if (output)
            checks_add(verifier->checks, name, "ran",
                       text_format("%s starts", node_text(check, "tool")));
    } else if (build(verifier, name, check, (struct strings){0})) {
        run(verifier, name, check);
    }
}

json_object *verify_toolchain(const char *prefix, struct diag *diag)
{
    json_object *result = checks_new("verify");
    struct verifier verifier = {.toolchain = toolchain_at(prefix), .checks = result, .diag = diag};
    if (!verifier.toolchain.components.count) {
        checks_add(verifier.checks, "toolchain", "failed",
                   text_format("%s has no bin/clang, and no other part of LLVM", prefix));
        return result;
    }
    verifier.scratch =
        folder_make_temporary(path_absolute(path_temporary_folder(), NULL), "llboot-verify-", diag);
    if (!verifier.scratch)
        return NULL;
    check_files(&verifier);
    struct facts facts = {.llvm = json_text(verifier.toolchain.manifest, "llvm_version"),
                          .words = verifier.toolchain.components};
    LIST_EACH (check, data_yaml(CHECKS)->children)
        if (facts_hold(&facts, node_words(check, "when")))
            check_row(&verifier, check);
    return tree_remove(verifier.scratch, diag) && !diag->failed ? result : NULL;
}
