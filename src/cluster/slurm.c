#include "cluster/slurm.h"

#include "base/digest.h"
#include "base/units.h"
#include "os/path.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *slurm_job_name(const char *work, const char *name)
{
    return text_format("llboot-%.6s-%s", digest_short(work), name);
}

/* SQUEUE_PARTITION and its kin would hide jobs from squeue and scancel. */
static struct command unfiltered(struct strings argv)
{
    enum { SECONDS = 60 };
    struct command command = {.argv = argv, .time_limit = SECONDS};
    for (char **variable = environ; *variable; variable++)
        if (text_starts(*variable, "SQUEUE_") || text_starts(*variable, "SCANCEL_"))
            strings_add(&command.environment, text_slice(*variable, strcspn(*variable, "=")));
    return command;
}

/* Sets `failure` if Slurm is there and gives no answer. */
static json_object *ask_queue(const char *work, const char **failure)
{
    json_object *jobs = json_new_array();
    if (!path_exists(path_join(work, SUBMITTED_FILE)) || !path_find_program("squeue"))
        return jobs;
    struct command command = unfiltered(STRINGS("squeue", "--me", "--all", "--states=all",
                                                "--noheader", "--sort=i", "--format=%i|%j|%T|%R"));
    struct outcome outcome = process_capture(&command);
    *failure = outcome.status ? text_trim(outcome.output) : NULL;
    struct strings ended =
        STRINGS("COMPLETED", "CANCELLED*", "FAILED", "TIMEOUT", "NODE_FAIL", "BOOT_FAIL",
                "DEADLINE", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED");
    for (const char *line; (line = text_next_line(&outcome.output));) {
        struct strings fields = text_split(line, "|");
        const char *name =
            fields.count >= 3 ? text_after(fields.items[1], slurm_job_name(work, "")) : NULL;
        if (!name || strings_match(ended, fields.items[2]))
            continue;
        json_object *job = json_append_object(jobs);
        json_put_text(job, "id", fields.items[0]);
        json_put_text(job, "name", name);
        json_put_text(job, "state", text_lower(fields.items[2]));
        json_put_text(job, "where", fields.count > 3 ? fields.items[3] : "");
    }
    return jobs;
}

json_object *slurm_queued(const char *work)
{
    return ask_queue(work, &(const char *){NULL});
}

bool slurm_is_idle(const char *work, struct diag *diag)
{
    struct strings ids = {0};
    const char *failure = NULL;
    json_object *jobs = ask_queue(work, &failure);
    if (failure) {
        diag_error(diag, NULL, "squeue cannot tell whether %s has jobs in Slurm's queue: %s", work,
                   failure);
        return diag_remedy(
            diag,
            "try again when Slurm answers; if you know that it has none, remove " SUBMITTED_FILE
            " there");
    }
    JSON_EACH (job, jobs)
        strings_add_once(&ids,
                         text_slice(json_text(job, "id"), strcspn(json_text(job, "id"), "_")));
    if (!ids.count)
        return true;
    diag_error(diag, NULL, "%s has jobs in Slurm's queue", work);
    return diag_remedy(diag, "wait for them, or run `scancel %s`", strings_join(ids, " "));
}

/* NULL if it waits for nothing. `ids` has what stands for each earlier job. */
static const char *dependency_of(const struct slurm_job *job, struct pairs ids)
{
    struct strings conditions = {0};
    LIST_EACH (earlier, job->after)
        if (pairs_get(ids, earlier->name))
            strings_add(&conditions,
                        text_format("%s:%s", earlier->value, pairs_get(ids, earlier->name)));
    return conditions.count ? text_format("--dependency=%s", strings_join(conditions, ",")) : NULL;
}

static const char *queue_one(const struct slurm_job *job, struct pairs ids, struct diag *diag)
{
    struct command command = {.argv = STRINGS("sbatch", "--parsable", dependency_of(job, ids))};
    strings_add_all(&command.argv, job->sbatch);
    struct outcome outcome = process_capture(&command);
    struct strings lines = text_split(outcome.output, "\n"); /* a site's notices come first */
    const char *id = lines.count ? lines.items[lines.count - 1] : "";
    if (outcome.status == 0 && strspn(id, "0123456789"))
        return text_slice(id, strspn(id, "0123456789"));
    diag_error(diag, NULL, "Slurm did not take the job %s, so none is queued:\n%s", job->name,
               text_trim(outcome.output));
    diag_remedy(diag, "check the slurm_ keys, jobs and memory; `llboot submit --script` shows what "
                      "is asked for");
    return NULL;
}

bool slurm_queue(struct slurm_jobs jobs, struct pairs *ids, struct diag *diag)
{
    struct command cancel = unfiltered(STRINGS("scancel"));
    LIST_EACH (job, jobs) {
        const char *id = queue_one(job, *ids, diag);
        if (!id && ids->count)
            process_run(&cancel);
        if (!id)
            return false;
        pairs_put(ids, job->name, id);
        strings_add(&cancel.argv, id);
    }
    return true;
}

const char *slurm_script(struct slurm_jobs jobs)
{
    struct buffer script = {0};
    struct pairs ids = {0};
    LIST_EACH (job, jobs) {
        const char *name = job->name, *variable = text_replace(name, "-", "_"),
                   *dependency = dependency_of(job, ids);
        buffer_format(&script, "\n%s=$(sbatch --parsable", variable);
        if (dependency)
            buffer_format(&script, " \"%s\"", dependency);
        struct strings words = job->sbatch;
        LIST_EACH (word, words)
            buffer_format(&script, " \\\n    %s", shell_word(*word));
        buffer_format(&script, ")\necho \"%s $%s\"\n", name, variable);
        pairs_put(&ids, name, text_format("${%s%%%%;*}", variable));
    }
    return buffer_text(&script);
}

bool slurm_requeue(struct diag *diag)
{
    /* The last job of an array has the id of the whole array. */
    const char *task = getenv("SLURM_ARRAY_TASK_ID"),
               *id = task ? text_format("%s_%s", getenv("SLURM_ARRAY_JOB_ID"), task)
                          : getenv("SLURM_JOB_ID");
    struct outcome outcome =
        process_capture(&(struct command){.argv = STRINGS("scontrol", "requeue", id)});
    if (outcome.status == 0 || outcome.signal) /* Slurm ends the job at once, scontrol included */
        return true;
    diag_error(diag, NULL, "Slurm did not requeue this job: %s", text_trim(outcome.output));
    return diag_remedy(diag, "run `llboot submit` again, which goes on from here");
}
