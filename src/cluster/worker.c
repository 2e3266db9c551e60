#include "cluster/worker.h"

#include "engine/workdir.h"
#include "launcher/identity.h"
#include "launcher/launch.h"
#include "launcher/techniques/distcc.h"
#include "os/file.h"
#include "os/path.h"
#include "os/route.h"
#include "os/stored.h"
#include "os/supervise.h"
#include "plan/config.h"

#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUDGET_VARIABLE "LLBOOT_WORKER"

static void announce(void *address, const char *line)
{
    if (strstr(line, "listening on ")) {
        printf(WORKER_READY "%s\n", (const char *)address);
        fflush(stdout);
    }
}

static const char *budget_text(struct budget budget)
{
    json_object *described = json_new();
    json_put_text(described, "work", budget.work);
    json_put_int(described, "jobs", budget.jobs);
    json_put_int(described, "memory", budget.memory);
    return json_compact(described);
}

enum exit_code worker_serve(struct budget budget, const char *client, long port, struct diag *diag)
{
    struct route route;
    if (budget.jobs > MOST_DISTCC_JOBS) {
        fprintf(stderr,
                "llboot: note: distccd takes at most %d jobs, so this worker runs that many\n",
                MOST_DISTCC_JOBS);
        budget.jobs = MOST_DISTCC_JOBS;
    }
    if (geteuid() == 0) {
        diag_error(diag, NULL, "distccd does not compile as root");
        diag_remedy(diag, "run the build and its workers as one ordinary user");
        return EXIT_BAD_INPUT;
    }
    if (!route_find(client, port, &route, diag))
        return EXIT_BAD_INPUT;
    const char *folder =
        folder_make_temporary(path_absolute(path_temporary_folder(), NULL), "llboot-worker-", diag);
    if (!folder)
        return EXIT_FAILED;
    const char *program = path_join(folder, REMOTE_NAME), *list = path_join(folder, "commands");
    struct command command = {
        .argv = STRINGS("distccd", "--daemon", "--no-detach", "--log-stderr", "--log-level", "info",
                        "--listen", route.here, "--port", text_format("%ld", route.port), "--allow",
                        route.there, "--jobs", text_format("%ld", budget.jobs), "--nice", "0"),
        .environment =
            STRINGS(text_format("DISTCC_CMDLIST=%s", list), text_format("TMPDIR=%s", folder),
                    text_format(BUDGET_VARIABLE "=%s", budget_text(budget)))};
    char *address = text_format("%s:%ld/%ld", route.here, route.port, budget.jobs);
    supervise_catch_signals();
    if (file_copy("/proc/self/exe", program, 0700, diag) &&
        file_write(list, text_format("%s\n", program), diag)) {
        supervise(command, STDERR_FILENO, &(struct observer){address, announce});
        if (!supervise_stop_signal()) {
            diag_error(diag, NULL, "distccd has ended, for the reason above");
            diag_remedy(diag, path_find_program("distccd")
                                  ? "correct what it names, and start the worker again"
                                  : "install distcc on this node");
        }
    }
    tree_remove(folder, diag);
    return diag->failed ? EXIT_FAILED : EXIT_OK;
}

/* Cuts it off the file. */
static json_object *take_order(const char *path)
{
    size_t length;
    const char *text = path ? file_read(path, &length) : NULL;
    const char *line = text && length ? memrchr(text, '\n', length - 1) : NULL;
    if (!line || !text_starts(line, ORDER_MARK) || truncate(path, line + 1 - text) != 0)
        return NULL;
    return json_parse(text_trim(line + strlen(ORDER_MARK)));
}

static bool is_used_by_build(const char *work, const char *compiler)
{
    const char *wanted = path_absolute(compiler, NULL);
    const struct plan *plan = workdir_plan(work, &(struct diag){0});
    if (!plan)
        return false;
    LIST_EACH (stage, plan->stages)
        if (strings_have(STRINGS(stage->cc, stage->cxx, path_join(stage->folder, "bin/clang"),
                                 path_join(stage->folder, "bin/clang++")),
                         wanted))
            return true;
    return false;
}

static const char *reason_to_refuse(const char *work, json_object *order)
{
    const char *key = workdir_key(work), *shown = json_text(order, "key"),
               *compiler = json_text(order, "compiler");
    if (!key || !shown || strlen(key) != strlen(shown) || CRYPTO_memcmp(key, shown, strlen(key)))
        return "it serves another build, or cannot read this one's work directory";
    if (json_int(order, "format") != STORED_FORMAT)
        return "it runs another version of llboot";
    if (!compiler || !is_used_by_build(work, compiler))
        return "that is not one of the build's compilers";
    const char *identity = compiler_identity(work, compiler);
    if (!identity)
        return text_format("it has no %s", compiler);
    if (!text_equal(identity, json_text(order, "identity")))
        return text_format("its %s is not the same as the first node's", compiler);
    return NULL;
}

int worker_compile_main(struct strings argv)
{
    json_object *budget = json_parse(getenv(BUDGET_VARIABLE)), *receipt = json_new();
    const char *work = json_text(budget, "work");
    struct launch launch = launch_of(
        (struct launcher_settings){work, json_int(budget, "jobs"), json_int(budget, "memory")},
        argv);
    json_object *order = work ? take_order(launch.invocation.source) : NULL;
    const char *refusal = order ? reason_to_refuse(work, order) : "it compiles only for llboot";
    struct outcome outcome = {.status = EXIT_BAD_INPUT, .output = ""};
    if (!refusal) {
        launch.invocation.compiler = json_text(order, "compiler");
        launch.invocation.flags = json_strings(order, "flags");
        outcome = launch_run(&launch,
                             invocation_command(&launch.invocation, launch.invocation.source,
                                                launch.invocation.object, NULL),
                             json_int(order, "memory"));
    }
    json_put_text(receipt, "refusal", refusal);
    json_put_int(receipt, "status", outcome.status);
    json_put_seconds(receipt, "cpu_seconds", outcome.cpu_seconds);
    json_put_int(receipt, "peak_memory", outcome.peak_memory);
    fprintf(stderr, "%s" RECEIPT_MARK "%s\n", outcome.output, json_compact(receipt));
    return outcome.status;
}
