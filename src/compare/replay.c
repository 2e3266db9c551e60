#include "compare/replay.h"

#include "base/data.h"
#include "base/units.h"
#include "compile/batch.h"
#include "os/file.h"
#include "os/path.h"
#include "pch/pch.h"
#include "run/explain.h"

static bool run(struct job *job, struct strings argv, struct diag *diag)
{
    struct outcome outcome = job_run(job, argv, job->peak_before);
    return outcome.status == 0 ||
           diag_error(diag, NULL, "%s failed:\n%s", argv.items[0], explain_excerpt(outcome.output));
}

struct job replay_job(const struct replay *replay, json_object *record, const char *stage)
{
    struct job job = {.settings = replay->settings,
                      .invocation = invocation_parse(json_strings(record, "argv")),
                      .peak_before = json_int(record, "peak_memory")};
    if (!job.peak_before) /* the object came from the cache */
        job.peak_before =
            job_expected_peak(&job, json_strings(json_at(json_get(record, "parts"), 0), "members"));
    job.invocation.compiler = text_format("%s/bin/%s", stage, path_name(job.invocation.compiler));
    strings_add_all(&job.invocation.flags, replay->equalisers);
    return job;
}

static bool replay_part(const struct replay *replay, struct job *job, json_object *part,
                        const char *output, struct diag *diag)
{
    struct strings argv =
        invocation_command(&job->invocation, json_text(part, "source"), output, NULL);
    const char *header = json_text(part, "precompiled");
    if (header) {
        /* clang would accept stage 2's, and so hide a fault in its own parser. */
        const char *stem = text_format("%s/" PCH_FOLDER "/%s", replay->scratch, path_name(header));
        if (!pch_make(job, header, stem, job->peak_before))
            return diag_error(diag, NULL, "%s cannot precompile %s, which stage 2 could",
                              job->invocation.compiler, header);
        strings_add_all(&argv, pch_use_flags(text_format("%s.pch", stem)));
    }
    return run(job, argv, diag);
}

bool replay_object(const struct replay *replay, json_object *record, const char *output,
                   struct diag *diag)
{
    struct job job = replay_job(replay, record, replay->stage);
    json_object *parts = json_get(record, "parts");
    if (json_count(parts) == 1)
        return replay_part(replay, &job, json_at(parts, 0), output, diag);
    struct strings objects = {0};
    bool ok = true;
    JSON_EACH (part, parts) {
        strings_add(&objects, text_format("%s.%zu", output, part_index));
        ok = ok && replay_part(replay, &job, part, objects.items[part_index], diag);
    }
    ok = ok &&
         run(&job, batch_join_command(path_join(replay->previous, "bin/clang"), objects, output),
             diag);
    LIST_EACH (object, objects)
        ok = tree_remove(*object, diag) && ok;
    return ok;
}

bool replay_plainly(const struct replay *replay, json_object *record, const char *stage,
                    const char *output, struct diag *diag)
{
    struct job job = replay_job(replay, record, stage);
    struct strings members = json_strings(json_at(json_get(record, "parts"), 0), "members");
    strings_add(&job.invocation.flags, "-fno-lto");
    return run(&job, invocation_command(&job.invocation, members.items[0], output, NULL), diag);
}

bool replay_link(const struct replay *replay, const char *stage, const char *output,
                 struct diag *diag)
{
    struct job job = {.settings = replay->settings, .peak_before = GIB / 2};
    const char *source = path_join(replay->scratch, "hello.cpp");
    return file_write(source, data_text("offload/programs/hello.cpp"), diag) &&
           run(&job,
               STRINGS(path_join(replay->previous, "bin/clang++"), "-O2", "-pthread",
                       "-fuse-ld=lld", text_format("--ld-path=%s/bin/ld.lld", stage), source, "-o",
                       output),
               diag);
}
