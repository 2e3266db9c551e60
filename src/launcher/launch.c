#include "launcher/launch.h"

#include "base/units.h"
#include "launcher/cost.h"
#include "model/peaks.h"
#include "os/file.h"
#include "os/path.h"

#include <sys/param.h>

/* What a further member adds to a batch's peak, for each byte of its source. */
enum { BATCH_MEMORY_PER_BYTE = 1000 };

/* GCC takes more in a stage that is thrown away, where it collects its garbage late. */
#define GCC_MEMORY (1280 * MIB)
enum { GCC_MEMORY_PER_CODE_BYTE = 1500 };

struct launch launch_of(struct launcher_settings settings, struct strings argv)
{
    struct launch launch = {settings, .invocation = invocation_parse(argv), .record = {argv}};
    const char *here = path_real(".");
    LIST_EACH (stage, settings.stages) {
        const char *folder = path_real(stage->folder),
                   *below = here && folder ? path_below(here, folder) : NULL;
        if (below) {
            launch.stage = *stage;
            launch.nested = *below;
        }
    }
    return launch;
}

struct budget launch_budget(const struct launch *launch)
{
    return (struct budget){launch->settings.work, (long)launch->settings.jobs,
                           launch->settings.memory};
}

static long long gcc_peak(const struct launcher_settings *settings, struct strings members)
{
    long long bytes = GCC_MEMORY;
    LIST_EACH (member, members)
        bytes += code_size_of(*member, launcher_short_name(settings, *member)) *
                 GCC_MEMORY_PER_CODE_BYTE;
    return bytes;
}

long long launch_expected_peak(const struct launch *launch, struct strings members)
{
    const struct launcher_settings *settings = &launch->settings;
    if (launch->peak_before)
        return launch->peak_before + launch->peak_before / 8;
    if (members.count == 1 && invocation_can_precompile(&launch->invocation) &&
        !invocation_is_annotated(&launch->invocation))
        return shipped_lean_peak(settings->llvm, launcher_short_name(settings, members.items[0]));
    long long largest = 0, added = 0;
    LIST_EACH (member, members) {
        long long peak = shipped_peak(launcher_short_name(settings, *member));
        largest = MAX(largest, peak);
        added += members.count > 1 ? file_size(*member) * BATCH_MEMORY_PER_BYTE : 0;
    }
    long long by_gcc =
        launch->stage.by_gcc && !launch->stage.exact ? gcc_peak(settings, members) : 0;
    return MAX(largest + added, by_gcc);
}

void launch_book(struct launch *launch, const struct outcome *outcome)
{
    record_merge(&launch->record,
                 &(struct record){.cpu_seconds = outcome->cpu_seconds,
                                  .wasted_seconds = outcome->status ? outcome->cpu_seconds : 0,
                                  .peak_memory = outcome->peak_memory});
}

struct outcome launch_run(struct launch *launch, struct strings argv, long long expected_memory)
{
    const struct invocation *invocation = &launch->invocation;
    /* Compilers spend much of their time in page faults; large pages avoid most of them. A longer
     * cache of freed blocks spares malloc some of its searches. */
    struct command command = {
        .argv = argv,
        .program = text_equal(argv.items[0], invocation->compiler) ? launch->program : NULL,
        .environment = STRINGS(
            "LC_ALL=C.UTF-8",
            "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc."
            "tcache_count=4000",
            text_format("CLANG_CRASH_DIAGNOSTICS_DIR=%s/" CRASH_FOLDER, launch->settings.work))};
    struct budget budget = launch_budget(launch);
    double asked = clock_seconds();
    int ticket =
        budget_reserve(&budget, expected_memory, invocation->object ? invocation->object : "link");
    launch->record.waited_seconds += clock_seconds() - asked;
    struct outcome outcome = process_capture(&command);
    budget_release(ticket);
    if (outcome.signal)
        outcome.output =
            text_format("%sllboot: error: the compiler was terminated with signal %d\n",
                        outcome.output, outcome.signal);
    launch_book(launch, &outcome);
    return outcome;
}
