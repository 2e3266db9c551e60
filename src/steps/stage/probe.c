/* The step `probe`. */
#include "steps/action.h"

#include "base/data.h"
#include "engine/explain.h"
#include "host/llvm_source.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"

static void try_file(const struct plan *plan, const struct node *row, struct diag *diag)
{
    const struct installation *host = &plan->installation;
    const char *file = node_text(row, "file");
    struct command command = {
        .argv = STRINGS(host->host_cxx, "-std=c++17", "-fsyntax-only", "-w", file,
                        host->sysroot ? text_format("--sysroot=%s", host->sysroot) : NULL),
        .folder = plan->source};
    strings_add_all(&command.argv, node_words(row, "flags"));
    if (!strings_have(plan->probes.files, file) || !path_exists(path_join(plan->source, file)))
        return;
    struct outcome outcome = process_capture(&command);
    if (outcome.status) {
        diag_error(diag, NULL, "%s does not compile with this system's headers:\n%s", file,
                   explain_excerpt(outcome.output));
        diag_remedy(diag, "%s", node_text(row, "remedy"));
    }
}

static struct outcome configure(const struct plan *plan, struct strings variables,
                                struct diag *diag)
{
    struct command command = {0};
    strings_add_all(&command.argv, plan->probes.configure);
    strings_add_all(&command.argv, variables);
    tree_remove(path_join(plan->work, PROBE_FOLDER), diag);
    struct outcome outcome = process_capture(&command);
    fputs(outcome.output, stdout);
    tree_remove(path_join(plan->work, PROBE_FOLDER), diag);
    return outcome;
}

/* What also fails without the user's variables may be the fault of the host's compiler. */
static void try_configure(const struct plan *plan, struct diag *diag)
{
    struct outcome theirs = configure(plan, plan->probes.variables, diag);
    if (!theirs.status || theirs.signal || configure(plan, (struct strings){0}, diag).status)
        return;
    diag_error(diag, NULL, "the last stage would not configure with %s, and does without:\n%s",
               strings_join(plan->probes.variables, " "),
               plan_in_users_paths(plan, explain_excerpt(theirs.output)));
    diag_remedy(diag, "correct the key cmake; what stage 1 has compiled is kept");
    explain_cause(theirs.output, diag);
}

static enum exit_code run(const struct plan *plan, const struct step *step, struct diag *diag)
{
    (void)step;
    const struct probes *probes = &plan->probes;
    if (probes->cpu && tree_lacks_cpu(plan->source, probes->backend, probes->cpu)) {
        diag_error(diag, NULL, "LLVM %s knows no CPU named %s", plan->llvm_version, probes->cpu);
        diag_remedy(diag, "check its spelling against `clang --print-supported-cpus`");
    }
    LIST_EACH (row, node_get(data_yaml("stages/probes.yaml"), "files")->children)
        try_file(plan, row, diag);
    if (probes->configure.count && !diag->failed)
        try_configure(plan, diag);
    return diag->failed ? EXIT_CHECK_FAILED : EXIT_OK;
}

const struct action probe_action = {run};
