#include "compile/unit.h"

#include "base/units.h"
#include "compile/boosted.h"
#include "compile/cache.h"
#include "compile/crash.h"
#include "compile/depfile.h"
#include "compile/peaks.h"
#include "compile/remote.h"
#include "os/file.h"
#include "os/path.h"
#include "pch/pch.h"

#include <string.h>
#include <sys/param.h>

/* What a further member adds to a batch's peak, for each byte of its source. */
enum { BATCH_MEMORY_PER_BYTE = 1000 };

long long job_expected_peak(const struct job *job, struct strings members)
{
    if (job->peak_before)
        return job->peak_before + job->peak_before / 8;
    if (members.count == 1 && pch_applies(&job->invocation) &&
        !invocation_is_annotated(&job->invocation))
        return shipped_lean_peak(job->settings.llvm,
                                 launcher_short_name(&job->settings, members.items[0]));
    long long largest = 0, added = 0;
    LIST_EACH (member, members) {
        long long peak = shipped_peak(launcher_short_name(&job->settings, *member));
        largest = MAX(largest, peak);
        added += members.count > 1 ? file_size(*member) * BATCH_MEMORY_PER_BYTE : 0;
    }
    return largest + added;
}

void job_book(struct job *job, const struct outcome *outcome)
{
    job->cpu_seconds += outcome->cpu_seconds;
    job->wasted_seconds += outcome->status ? outcome->cpu_seconds : 0;
    job->peak_memory = MAX(job->peak_memory, outcome->peak_memory);
}

void job_put_costs(const struct job *job, json_object *record)
{
    json_put_seconds(record, "cpu_seconds", job->cpu_seconds);
    json_put_seconds(record, "wasted_seconds", job->wasted_seconds);
    json_put_seconds(record, "header_seconds", job->header_seconds);
    json_put_seconds(record, "remote_seconds", job->remote_seconds);
    json_put_int(record, "peak_memory", job->peak_memory);
}

void job_add_costs(struct job *job, json_object *record)
{
    job->cpu_seconds += json_number(record, "cpu_seconds");
    job->wasted_seconds += json_number(record, "wasted_seconds");
    job->header_seconds += json_number(record, "header_seconds");
    job->remote_seconds += json_number(record, "remote_seconds");
    job->peak_memory = MAX(job->peak_memory, json_int(record, "peak_memory"));
}

struct outcome job_run(struct job *job, struct strings argv, long long expected_memory)
{
    /* Compilers spend much of their time in page faults; large pages avoid most of them. */
    struct command command = {
        .argv = argv,
        .environment =
            STRINGS("LC_ALL=C.UTF-8",
                    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216")};
    strings_add(&command.environment, text_format("CLANG_CRASH_DIAGNOSTICS_DIR=%s/" CRASH_FOLDER,
                                                  job->settings.budget.work));
    const char *name = job->invocation.object ? job->invocation.object : "link";
    int ticket = admit(&job->settings.budget, expected_memory, name);
    struct outcome outcome = boosted_capture(&job->invocation, command);
    admit_release(ticket);
    if (outcome.signal)
        outcome.output =
            text_format("%sllboot: error: the compiler was terminated with signal %d\n",
                        outcome.output, outcome.signal);
    job_book(job, &outcome);
    return outcome;
}

/* Ninja must see the headers inside a precompiled header, and not the file that lists them. */
static bool add_header_dependencies(struct job *job, const struct unit *unit, const char *stem)
{
    const char *header = text_format("%s.h", stem);
    struct strings prerequisites = {0};
    return depfile_read(unit->depfile, header, &prerequisites, &job->diag) &&
           depfile_read(text_format("%s.d", stem), header, &prerequisites, &job->diag) &&
           file_write(unit->depfile, depfile_text(unit->object, prerequisites), &job->diag);
}

struct outcome unit_make(struct job *job, struct unit *unit)
{
    const char *stem = unit->stem;
    struct outcome outcome = {.status = EXIT_JOB_FAILED, .output = ""};
    if (remote_compile(job, unit, &outcome) ||
        (stem && !pch_make(job, text_format("%s.h", stem), stem, unit->memory)))
        return outcome;
    struct strings argv =
        invocation_command(&job->invocation, unit->source, unit->object, unit->depfile);
    if (stem)
        strings_add_all(&argv, pch_use_flags(text_format("%s.pch", stem)));
    outcome = job_run(job, argv, unit->memory);
    if (failure_of(&outcome) == FAILURE_MEMORY && unit->members.count == 1)
        outcome = job_run(job, argv, job->settings.budget.memory);
    if (outcome.status == 0 && stem && unit->depfile && !add_header_dependencies(job, unit, stem))
        outcome.status = EXIT_JOB_FAILED;
    return outcome;
}

static struct outcome attempt(struct job *job, struct unit *unit, const char *stem)
{
    unit->stem = stem;
    return job->settings.ccache ? cache_compile(job, unit) : unit_make(job, unit);
}

static void record_part(struct job *job, const struct unit *unit)
{
    json_object *part = json_append_object(json_get(job->record, "parts"));
    json_put_text(part, "source", unit->source);
    json_put_strings(part, "members", unit->members);
    json_put_text(part, "precompiled", unit->stem ? text_format("%s.h", unit->stem) : NULL);
    json_put_bool(part, "cached", unit->cached);
    json_put_text(part, "worker", unit->worker);
}

struct outcome unit_compile(struct job *job, struct unit *unit)
{
    unit->memory = job_expected_peak(job, unit->members);
    struct outcome outcome;
    do /* A worker can use no precompiled header, and an object must not depend on who made it. */
        outcome = attempt(job, unit, remote_applies(job) ? NULL : pch_choose(job, unit->members));
    while (outcome.status && unit->stem && pch_is_hopeless(unit->stem));

    if (unit->stem && outcome.status) {
        pch_note_failure(unit->stem, outcome.output);
        /* A file's errors are those that it has on its own. A batch is split instead. */
        if (unit->members.count == 1 || !path_exists(text_format("%s.pch", unit->stem)))
            outcome = attempt(job, unit, NULL);
    }
    if (unit->members.count == 1 && strstr(outcome.output, "internal compiler error") &&
        outcome.status)
        crash_keep_reproducer(job, unit->source, unit->memory);
    if (outcome.status == 0)
        record_part(job, unit);
    return outcome;
}
