#include "compile/launcher.h"

#include "base/units.h"
#include "compile/batch.h"
#include "compile/cache.h"
#include "compile/shortcuts.h"
#include "os/store.h"

#include <sys/param.h>
#include <time.h>

#define LINK_MEMORY (2 * GIB)
#define THINLTO_THREAD_MEMORY (GIB * 3 / 4)

static int finish(struct outcome outcome)
{
    fputs(outcome.output, stderr);
    return outcome.status;
}

static int link_program(struct job *job, struct strings argv)
{
    const struct budget *budget = &job->settings.budget;
    /* Such a link is a compile of everything, for which lld would take every core that it sees. */
    bool thin = strings_have(argv, "-flto=thin") && strings_have(argv, "-fuse-ld=lld");
    long long threads =
        thin ? MAX(1, MIN(budget->jobs, (budget->memory - LINK_MEMORY) / THINLTO_THREAD_MEMORY))
             : 0;
    if (thin)
        strings_add(&argv, text_format("-Wl,--thinlto-jobs=%lld", threads));
    struct outcome outcome = job_run(job, argv, LINK_MEMORY + threads * THINLTO_THREAD_MEMORY);
    if (failure_of(&outcome) == FAILURE_MEMORY) {
        if (thin)
            argv.items[argv.count - 1] = "-Wl,--thinlto-jobs=1";
        outcome = job_run(job, argv, budget->memory);
    }
    return finish(outcome);
}

static int compile_file(struct job *job)
{
    const struct invocation *invocation = &job->invocation;
    struct unit unit = {STRINGS(invocation->source), invocation->source, invocation->object,
                        invocation->depfile};
    return finish(unit_compile(job, &unit));
}

static bool has_hit(json_object *record)
{
    JSON_EACH (part, json_get(record, "parts"))
        if (json_flag(part, "cached"))
            return true;
    return false;
}

int launcher_main(const char *work, struct strings argv)
{
    struct job job = {.settings = launcher_settings_read(work),
                      .invocation = invocation_parse(argv)};
    struct strings added = shortcut_flags(&job.settings, &job.invocation);
    if (job.invocation.source && job.settings.ccache)
        strings_add(&added, text_format(PORTABLE_FLAG "%s/=", work));
    strings_add_all(&argv, added);
    strings_add_all(&job.invocation.flags, added);
    if (!job.invocation.source)
        return link_program(&job, argv);

    const char *record_path = text_format("%s" RECORD_SUFFIX, job.invocation.object);
    job.peak_before = json_int(store_peek(record_path, "compile"), "peak_memory");
    job.record = store_new("compile");
    json_put_strings(job.record, "argv", argv);
    json_put_array(job.record, "parts");

    int status =
        batch_is_unity_file(job.invocation.source) ? batch_compile(&job) : compile_file(&job);
    if (has_hit(job.record)) /* which says nothing about what the compile needs */
        job.peak_memory = job.peak_before;
    job_put_costs(&job, job.record);
    json_put_seconds(job.record, "launcher_seconds", (double)clock() / CLOCKS_PER_SEC);
    if (status == EXIT_OK && !store_write(record_path, job.record, &job.diag))
        status = EXIT_JOB_FAILED;
    diag_print(&job.diag, stderr);
    return status;
}
