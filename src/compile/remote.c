#include "compile/remote.h"

#include "base/digest.h"
#include "base/units.h"
#include "compile/identity.h"
#include "os/file.h"
#include "os/local.h"
#include "os/path.h"
#include "os/store.h"
#include "run/progress.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define KEY_PATH "bin/key.json"
#define PREPROCESSOR_MEMORY (GIB / 4)

enum { REST_SECONDS = 60 }; /* for a worker that has failed */

struct seat {
    const char *worker; /* HOST:PORT/JOBS; NULL if all are busy */
    long number;
    int lock;
};

bool remote_key_make(const char *work, struct diag *diag)
{
    if (remote_key(work))
        return true;
    char secret[32];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return diag_errno(diag, "make a key for", work);
    json_object *stored = store_new("key");
    json_put_text(stored, "key", digest_bytes(secret, sizeof secret));
    const char *text = json_pretty(stored);
    return file_write_bytes(path_join(work, KEY_PATH), text, strlen(text), 0600, diag);
}

const char *remote_key(const char *work)
{
    return json_text(store_peek(path_join(work, KEY_PATH), "key"), "key");
}

bool remote_applies(const struct job *job)
{
    return job->settings.workers.count && invocation_is_portable(&job->invocation);
}

static const char *failure_mark(const char *work, const char *worker)
{
    return local_path(work, text_format("failed-%s", digest_short(worker)));
}

static bool is_resting(const char *work, const char *worker)
{
    const char *mark = failure_mark(work, worker);
    return !mark || time(NULL) - file_time(mark) / 1000000000 < REST_SECONDS;
}

/* A seat is a locked byte. Each launcher starts at another worker, to spread a light load. */
static struct seat take_seat(const struct launcher_settings *settings)
{
    struct strings workers = settings->workers;
    struct seat seat = {.lock = local_open(settings->budget.work, "seats", O_CLOEXEC)};
    for (size_t i = 0; seat.lock >= 0 && i < workers.count; i++) {
        size_t index = (i + (size_t)getpid()) % workers.count;
        const char *worker = workers.items[index];
        long jobs = is_resting(settings->budget.work, worker) ? 0 : worker_jobs(worker);
        for (long job = 0; job < jobs; job++) {
            seat.number = job * (long)workers.count + (long)index;
            struct flock byte = {.l_type = F_WRLCK, .l_start = seat.number, .l_len = 1};
            if (fcntl(seat.lock, F_OFD_SETLK, &byte) == 0) {
                seat.worker = worker;
                return seat;
            }
        }
    }
    return seat;
}

/* In a line of its own, so that workers do not wait for the compiles on this node. */
static bool preprocess(struct job *job, const struct unit *unit, const char *output)
{
    struct budget budget = job->settings.budget;
    budget.ledger = "preprocessors";
    struct command command = {.argv =
                                  invocation_start(&job->invocation, unit->object, unit->depfile)};
    strings_add_all(&command.argv, STRINGS("-o", output, "-E", unit->source));
    int ticket = admit(&budget, PREPROCESSOR_MEMORY, unit->object);
    struct outcome outcome = process_capture(&command);
    admit_release(ticket);
    job_book(job, &outcome);
    return outcome.status == 0;
}

static bool append_order(const struct job *job, const struct unit *unit, const char *path)
{
    const char *work = job->settings.budget.work, *compiler = job->invocation.compiler;
    struct strings flags = {0};
    strings_add_all(&flags, job->invocation.flags);
    /* clang keeps quiet about these inside a macro, and the worker sees no macros. */
    if (strstr(path_name(compiler), "clang"))
        strings_add_all(&flags, STRINGS("-Qunused-arguments", "-Wno-gnu-line-marker",
                                        "-Wno-parentheses-equality", "-Wno-unused-value",
                                        "-Wno-tautological-compare", "-Wno-self-assign",
                                        "-Wno-constant-logical-operand"));
    json_object *order = store_new("order");
    json_put_text(order, "key", remote_key(work));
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
    struct command command = {.argv = STRINGS("distcc", REMOTE_NAME, "-c", input, "-o", object),
                              .environment =
                                  STRINGS(text_format("DISTCC_HOSTS=%s", worker),
                                          text_format("DISTCC_DIR=%s", path_parent(input)),
                                          "DISTCC_FALLBACK=0", "DISTCC_SKIP_LOCAL_RETRY=1",
                                          text_format("DISTCC_BACKOFF_PERIOD=%d", REST_SECONDS / 2),
                                          "DISTCC_IO_TIMEOUT=1200")};
    return process_capture(&command);
}

static void give_a_rest(const char *work, const char *worker, const char *reason)
{
    const char *mark = failure_mark(work, worker);
    if (!mark)
        return;
    if (!path_exists(mark))
        progress_show(text_format("llboot: warning: the worker %s failed, so others do its work "
                                  "until it is back: %.*s",
                                  worker, (int)strcspn(reason, "\n"), reason));
    unlink(mark);
    file_write(mark, "", &(struct diag){0});
}

static bool accept_delivery(struct job *job, struct unit *unit, const char *worker,
                            struct outcome *outcome)
{
    char *line = strstr(outcome->output, RECEIPT_MARK);
    json_object *receipt =
        line ? json_parse(text_slice(line, strcspn(line, "\n")) + strlen(RECEIPT_MARK)) : NULL;
    const char *refusal = json_text(receipt, "refusal");
    if (!receipt || refusal || (outcome->status && !json_int(receipt, "status"))) {
        give_a_rest(job->settings.budget.work, worker, refusal ? refusal : outcome->output);
        return false;
    }
    *line = '\0';
    job->remote_seconds += json_number(receipt, "cpu_seconds");
    job->peak_memory = MAX(job->peak_memory, json_int(receipt, "peak_memory"));
    /* A batch that clashes is split. Any other failure is believed only if it happens here too. */
    enum failure failure = failure_of(outcome);
    if (failure != FAILURE_NONE && (failure != FAILURE_SOURCE || unit->members.count == 1))
        return false;
    unit->worker = worker;
    return true;
}

bool remote_compile(struct job *job, struct unit *unit, struct outcome *outcome)
{
    if (!remote_applies(job))
        return false;
    struct seat seat = take_seat(&job->settings);
    const char *suffix = text_ends(unit->source, ".c") ? "i" : "ii";
    const char *input = seat.worker ? local_path(job->settings.budget.work,
                                                 text_format("seat-%ld.%s", seat.number, suffix))
                                    : NULL;
    bool delivered = false;
    if (input && preprocess(job, unit, input) && append_order(job, unit, input)) {
        *outcome = send(seat.worker, input, unit->object);
        job_book(job, outcome);
        delivered = accept_delivery(job, unit, seat.worker, outcome);
    }
    if (input)
        unlink(input);
    close(seat.lock);
    return delivered;
}
