#include "compile/crash.h"

#include "base/digest.h"
#include "base/units.h"
#include "os/file.h"
#include "os/path.h"

#include <string.h>

void crash_keep_reproducer(struct job *job, const char *source, long long expected_memory)
{
    const char *folder = path_join(job->settings.budget.work, CRASH_FOLDER);
    const char *stem =
        text_format("%s/%s-%s", folder, path_name(source), digest_short(job->invocation.object));
    const char *preprocessed = text_format("%s.%s", stem, text_ends(source, ".c") ? "i" : "ii");

    struct strings preprocess = invocation_command(&job->invocation, source, preprocessed, NULL);
    strings_add(&preprocess, "-E");
    if (!folder_make(folder, &job->diag) || job_run(job, preprocess, expected_memory).status)
        return;
    struct strings repeat = invocation_command(&job->invocation, preprocessed, "/dev/null", NULL);
    const char *script = text_format("#!/bin/sh\n%s\n", shell_command(repeat));
    file_write_bytes(text_format("%s.sh", stem), script, strlen(script), 0777, &job->diag);
}
