#include "launcher/techniques/distcc.h"

#include "base/digest.h"
#include "base/units.h"
#include "engine/tell.h"
#include "engine/workdir.h"
#include "launcher/identity.h"
#include "launcher/techniques/all.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "os/stored.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#define PREPROCESSOR_MEMORY (GIB / 4)

enum { BACKOFF_SECONDS = 60 }; /* for a worker that has failed */

struct slot {
    const char *worker; /* HOST:PORT/JOBS; NULL if all are busy */
    long number;
    int lock;
};

static const char *failure_mark(const char *work, const char *worker)
{
    return local_path(work, text_format("failed-%s", digest_short(worker)));
}

static bool is_backed_off(const char *work, const char *worker)
{
    const char *mark = failure_mark(work, worker);
    return !mark || time(NULL) - file_time(mark) / 1000000000 < BACKOFF_SECONDS;
}

/* A slot is a locked byte. Each launcher starts at another worker, to spread a light load. */
static struct slot take_slot(const struct launcher_settings *settings)
{
    struct strings workers = settings->workers;
    struct slot slot = {.lock = local_open(settings->work, "slots", O_CLOEXEC)};
    for (size_t i = 0; slot.lock >= 0 && i < workers.count; i++) {
        size_t index = (i + (size_t)getpid()) % workers.count;
        const char *worker = workers.items[index];
        long jobs = is_backed_off(settings->work, worker) ? 0 : worker_jobs(worker);
        for (long place = 0; place < jobs; place++) {
            slot.number = place * (long)workers.count + (long)index;
            struct flock byte = {.l_type = F_WRLCK, .l_start = slot.number, .l_len = 1};
            if (fcntl(slot.lock, F_OFD_SETLK, &byte) == 0) {
                slot.worker = worker;
                return slot;
            }
        }
    }
    return slot;
}

/* In a line of its own, so that workers do not wait for the compiles on this node. */
static bool preprocess(struct launch *launch, const struct unit *unit, const char *output)
{
    struct budget budget = launch_budget(launch);
    budget.ledger = "preprocessors";
    struct command command = {
        .argv = invocation_start(&launch->invocation, unit->object, unit->depfile)};
    strings_add_all(&command.argv, STRINGS("-o", output, "-E", unit->source));
    int ticket = budget_reserve(&budget, PREPROCESSOR_MEMORY, unit->object);
    struct outcome outcome = process_capture(&command);
    budget_release(ticket);
    launch_book(launch, &outcome);
    return outcome.status == 0;
}

static bool append_order(const struct launch *launch, const struct unit *unit, const char *path)
{
    const char *work = launch->settings.work, *compiler = launch->invocation.compiler;
    struct strings flags = {0};
    strings_add_all(&flags, launch->invocation.flags);
    /* clang keeps quiet about these inside a macro, and the worker sees no macros. */
    if (strstr(path_name(compiler), "clang"))
        strings_add_all(&flags, STRINGS("-Qunused-arguments", "-Wno-gnu-line-marker",
                                        "-Wno-parentheses-equality", "-Wno-unused-value",
                                        "-Wno-tautological-compare", "-Wno-self-assign",
                                        "-Wno-constant-logical-operand"));
    json_object *order = stored_new("order");
    json_put_text(order, "key", workdir_key(work));
    json_put_text(order, "compiler", compiler);
    json_put_text(order, "identity", compiler_identity(work, compiler));
    json_put_strings(order, "flags", flags);
    json_put_int(order, "memory", unit->memory);
    const char *line = text_format(ORDER_MARK "%s\n", json_compact(order));
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    bool written = file >= 0 && file_write_all(file, line, strlen(line));
    close(file);
    return written;
}

static struct outcome send(const char *worker, const char *input, const char *object)
{
    /* distcc's own fallback would compile here outside the memory budget, and with no backoff it
     * would try a dead worker for ever. */
    struct command command = {
        .argv = STRINGS("distcc", REMOTE_NAME, "-c", input, "-o", object),
        .environment = STRINGS(text_format("DISTCC_HOSTS=%s", worker),
                               text_format("DISTCC_DIR=%s", path_parent(input)),
                               "DISTCC_FALLBACK=0", "DISTCC_SKIP_LOCAL_RETRY=1",
                               text_format("DISTCC_BACKOFF_PERIOD=%d", BACKOFF_SECONDS / 2),
                               "DISTCC_IO_TIMEOUT=1200")};
    return process_capture(&command);
}

static void back_off(const char *work, const char *worker, const char *reason)
{
    const char *mark = failure_mark(work, worker);
    if (!mark)
        return;
    if (!path_exists(mark))
        tell(text_format("llboot: warning: the worker %s failed, so others do its work "
                         "until it is back: %.*s",
                         worker, (int)strcspn(reason, "\n"), reason));
    unlink(mark);
    file_write(mark, "", &(struct diag){0});
}

static bool accept_delivery(struct launch *launch, struct unit *unit, const char *worker,
                            struct outcome *outcome)
{
    char *line = strstr(outcome->output, RECEIPT_MARK);
    json_object *receipt =
        line ? json_parse(text_slice(line, strcspn(line, "\n")) + strlen(RECEIPT_MARK)) : NULL;
    const char *refusal = json_text(receipt, "refusal");
    if (!receipt || refusal || (outcome->status && !json_int(receipt, "status"))) {
        back_off(launch->settings.work, worker, refusal ? refusal : outcome->output);
        return false;
    }
    *line = '\0';
    launch->record.remote_seconds += json_number(receipt, "cpu_seconds");
    launch->record.peak_memory = MAX(launch->record.peak_memory, json_int(receipt, "peak_memory"));
    /* A batch that clashes is split. Any other failure is believed only if it happens here too. */
    enum failure failure = failure_of(outcome);
    if (failure != FAILURE_NONE && (failure != FAILURE_SOURCE || unit->members.count == 1))
        return false;
    unit->worker = worker;
    return true;
}

/* False if no worker is free, or it did not deliver. */
static bool compile_on_worker(struct launch *launch, struct unit *unit, struct outcome *outcome)
{
    struct slot slot = take_slot(&launch->settings);
    const char *suffix = text_ends(unit->source, ".c") ? "i" : "ii";
    const char *input = slot.worker ? local_path(launch->settings.work,
                                                 text_format("slot-%ld.%s", slot.number, suffix))
                                    : NULL;
    bool delivered = false;
    if (input && preprocess(launch, unit, input) && append_order(launch, unit, input)) {
        *outcome = send(slot.worker, input, unit->object);
        launch_book(launch, outcome);
        delivered = accept_delivery(launch, unit, slot.worker, outcome);
    }
    if (input)
        unlink(input);
    close(slot.lock);
    return delivered;
}

static struct outcome compile(struct launch *launch, struct unit *unit, chain next)
{
    struct outcome outcome;
    bool can_travel = launch->settings.workers.count && !unit->header &&
                      invocation_is_portable(&launch->invocation);
    return can_travel && compile_on_worker(launch, unit, &outcome)
               ? outcome
               : chain_compile(launch, unit, next);
}

const struct technique distcc_technique = {"distcc", .compile = compile};
