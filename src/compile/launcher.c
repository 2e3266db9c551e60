#include "compile/launcher.h"

#include "base/digest.h"
#include "compile/batch.h"
#include "compile/cache.h"
#include "compile/link.h"
#include "compile/shortcuts.h"
#include "os/store.h"

#include <time.h>

static int finish(struct outcome outcome)
{
    fputs(outcome.output, stderr);
    return outcome.status;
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
    if (!job.invocation.source) {
        int status = finish(link_program(&job, argv));
        diag_print(&job.diag, stderr);
        return status;
    }

    const char *record_path = text_format("%s" RECORD_SUFFIX, job.invocation.object);
    job.peak_before = json_int(store_peek(record_path, "compile"), "peak_memory");
    job.record = store_new("compile");
    json_put_strings(job.record, "argv", argv);
    json_put_array(job.record, "parts");

    int status =
        batch_is_unity_file(job.invocation.source) ? batch_compile(&job) : compile_file(&job);
    if (has_hit(job.record)) /* which says nothing about what the compile needs */
        job.peak_memory = job.peak_before;
    json_put_text(job.record, "sha256", digest_file(job.invocation.object));
    job_put_costs(&job, job.record);
    json_put_seconds(job.record, "launcher_seconds", (double)clock() / CLOCKS_PER_SEC);
    if (status == EXIT_OK && !store_write(record_path, job.record, &job.diag))
        status = EXIT_JOB_FAILED;
    diag_print(&job.diag, stderr);
    return status;
}
