#include "compile/unit.h"

#include "base/data.h"
#include "base/units.h"
#include "compile/crash.h"
#include "compile/depfile.h"
#include "os/file.h"
#include "os/path.h"
#include "pch/pch.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/param.h>

/* What a further member adds to a batch's peak, for each byte of its source. */
enum { BATCH_MEMORY_PER_BYTE = 1000 };

static long long shipped_peak(const char *name)
{
    long long bytes = 0;
    LIST_EACH (entry, data_yaml("stages/memory.yaml")->children)
        if (fnmatch(entry->key, name, 0) == 0 && size_parse(entry->text, &bytes))
            break;
    return bytes;
}

static long long expected_peak(const struct job *job, struct strings members)
{
    if (job->peak_before)
        return job->peak_before + job->peak_before / 8;
    long long largest = 0, added = 0;
    LIST_EACH (member, members) {
        long long peak = shipped_peak(launcher_short_name(&job->settings, *member));
        largest = MAX(largest, peak);
        added += members.count > 1 ? file_size(*member) * BATCH_MEMORY_PER_BYTE : 0;
    }
    return largest + added;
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
    struct outcome outcome = process_capture(&command);
    admit_release(ticket);
    if (outcome.signal)
        outcome.output =
            text_format("%sllboot: error: the compiler was terminated with signal %d\n",
                        outcome.output, outcome.signal);
    job->cpu_seconds += outcome.cpu_seconds;
    job->wasted_seconds += outcome.status ? outcome.cpu_seconds : 0;
    job->peak_memory = MAX(job->peak_memory, outcome.peak_memory);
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

static struct outcome attempt(struct job *job, const struct unit *unit, const char *stem,
                              long long memory)
{
    struct strings argv =
        invocation_command(&job->invocation, unit->source, unit->object, unit->depfile);
    if (stem)
        strings_add_all(&argv, pch_use_flags(text_format("%s.pch", stem)));
    struct outcome outcome = job_run(job, argv, memory);
    if (failure_of(&outcome) == FAILURE_MEMORY && unit->members.count == 1)
        outcome = job_run(job, argv, job->settings.budget.memory);
    return outcome;
}

struct outcome unit_compile(struct job *job, const struct unit *unit)
{
    long long memory = expected_peak(job, unit->members);
    const char *stem = pch_obtain(job, unit->members, memory);
    struct outcome outcome = attempt(job, unit, stem, memory);
    if (stem && outcome.status) {
        pch_note_failure(stem, outcome.output);
        /* A file's errors are those that it has on its own. A batch is split instead. */
        if (unit->members.count == 1 || !path_exists(text_format("%s.pch", stem))) {
            stem = NULL;
            outcome = attempt(job, unit, NULL, memory);
        }
    }
    if (unit->members.count == 1 && strstr(outcome.output, "internal compiler error") &&
        outcome.status)
        crash_keep_reproducer(job, unit->source, memory);
    if (outcome.status == 0 && stem && unit->depfile && !add_header_dependencies(job, unit, stem))
        outcome.status = EXIT_JOB_FAILED;
    if (outcome.status == 0) {
        json_object *part = json_append_object(json_get(job->record, "parts"));
        json_put_text(part, "source", unit->source);
        json_put_strings(part, "members", unit->members);
        json_put_text(part, "precompiled", stem ? text_format("%s.h", stem) : NULL);
    }
    return outcome;
}
