#include "report/replay/replay.h"

#include "base/facts.h"
#include "engine/fan_out.h"
#include "engine/journal.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "report/replay/ninja.h"
#include "steps/optimize/boost.h"
#include "steps/test/build.h"

#include <stdlib.h>
#include <sys/param.h>

struct span {
    struct job *begin, *end;
};

struct replay {
    struct simulation simulation;
    struct ninja_replay ninja;
    LIST_OF(struct span) steps;
    struct map by_id;       /* each step's last job */
    struct map tests_built; /* by build folder, the job after which its tests can run */
};

static struct replay *replay_new(const char *ninja, long cores, long long memory)
{
    struct replay *replay = NEW(struct replay);
    const char *version = process_ask(STRINGS(ninja, "--version"));
    replay->simulation = (struct simulation){cores, memory};
    replay->ninja = (struct ninja_replay){&replay->simulation,
                                          version && version_compare(version, "1.12") >= 0};
    return replay;
}

static struct job *add_after(struct replay *replay, struct job *before, const char *name,
                             double seconds)
{
    struct job *job =
        simulation_add(&replay->simulation, (struct job){before->step, name, MAX(0, seconds)});
    job_after(job, before);
    return job;
}

static struct job *add_joint(struct replay *replay, const char *step)
{
    return simulation_add(&replay->simulation, (struct job){step});
}

/* Jobs that workers take in this order. Returns the end of them all. */
static struct job *add_queue(struct replay *replay, struct job *before, struct pairs seconds)
{
    struct job *end = add_after(replay, before, NULL, 0);
    struct job_pool *workers = NEW(struct job_pool);
    workers->free = replay->simulation.cores;
    LIST_EACH (piece, seconds) {
        struct job *job = add_after(replay, before, piece->name, strtod(piece->value, NULL));
        job->in_budget = true;
        job->takes = job->frees = workers;
        job->rank = (double)(piece - seconds.items);
        job_after(end, job);
    }
    return end;
}

/* The first step that tests in a folder builds the tests of all. */
static struct job *add_tests(struct replay *replay, const struct plan *plan,
                             const struct step *step, json_object *times, struct job *begin)
{
    const char *folder = plan_test_run(plan, step->component)->folder;
    if (!map_get(replay->tests_built, folder)) {
        struct strings targets =
            lit_targets(plan, ninja_replay_graph(&replay->ninja, folder), plan->tests);
        map_put(&replay->tests_built, folder, add_joint(replay, step->id));
        ninja_replay_add(&replay->ninja, folder, targets, begin,
                         map_get(replay->tests_built, folder));
    }
    struct job *start = add_after(replay, begin, "starting lit", json_number(times, "start"));
    job_after(start, map_get(replay->tests_built, folder));
    struct pairs seconds = {0};
    struct strings names = json_keys(json_get(times, "tests"));
    LIST_EACH (name, names)
        *LIST_ADD(seconds) =
            (struct pair){*name, json_object_get_string(json_get(json_get(times, "tests"), *name))};
    return add_queue(replay, start, seconds);
}

/* What it did in pieces is spread over the cores, and the rest is not. */
static struct job *add_other(struct replay *replay, const char *log_path, struct journal_entry last,
                             struct job *latest)
{
    char *cursor = file_read(log_path, NULL);
    double in_pieces = 0;
    for (const char *line; (line = text_next_line(&cursor));) {
        if (!text_starts(line, PIECES_MARK))
            continue;
        struct strings words = text_split(text_after(line, PIECES_MARK), " ");
        struct pairs pieces = {0};
        LIST_EACH (word, words) {
            *LIST_ADD(pieces) = (struct pair){"one of its compiles", *word};
            in_pieces += strtod(*word, NULL);
        }
        latest = add_queue(replay, latest, pieces);
    }
    return add_after(replay, latest, "", in_pieces ? last.cpu_seconds - in_pieces : last.seconds);
}

/* On many cores it would not be made, and the stage would compile as slowly as without. */
static struct job *add_boost(struct replay *replay, const struct plan *plan,
                             const struct step *step, struct journal_entry last, struct job *begin)
{
    const struct stage *stage = plan_stage(plan, step->stage);
    struct boosted_stage *boosted = NEW(struct boosted_stage);
    *boosted = (struct boosted_stage){
        last.time + last.seconds,
        {.share = boost_logged_share(file_read(plan_log(plan, step->id), NULL))}};
    if (boosted->speedup.share <= 0)
        return add_after(replay, begin, "", last.seconds);
    map_put(&replay->ninja.boosted, stage->folder, boosted);
    if (!plan->optimization.always_boost &&
        !(boost_pays(ninja_replay_graph(&replay->ninja, stage->folder), stage->targets, NULL,
                     replay->simulation.cores) &&
          last.peak_memory <= replay->simulation.memory))
        return begin;
    struct job *job = add_after(replay, begin, "", last.cpu_seconds);
    job->in_budget = true;
    job->memory = last.peak_memory;
    boosted->speedup.maker = job;
    return job;
}

static struct job *add_work(struct replay *replay, const struct plan *plan, const struct step *step,
                            struct step_history history, struct job *begin)
{
    json_object *times =
        step->kind == STEP_TEST
            ? json_parse(file_read(
                  text_format("%s/tests/%s/" TEST_TIMES_FILE, plan->work, step->component), NULL))
            : NULL;
    if (history.last.from_store)
        return begin;
    if (step->kind == STEP_BOOST)
        return add_boost(replay, plan, step, history.last, begin);
    if (times)
        return add_tests(replay, plan, step, times, begin);
    if (!step_has(step, NINJA))
        return add_other(replay, plan_log(plan, step->id), history.last, begin);
    enum { FOLDER_WORD = 2 };
    struct strings targets = strings_from(step->argv.items + FOLDER_WORD + 1);
    targets.count--; /* -j */
    struct job *built = add_joint(replay, step->id);
    double recorded =
        ninja_replay_add(&replay->ninja, step->argv.items[FOLDER_WORD], targets, begin, built);
    return add_after(replay, built, "", history.runs == 1 ? history.last.seconds - recorded : 0);
}

static json_object *outcome_of(struct replay *replay, struct strings left_out)
{
    const struct job *last = simulation_run(&replay->simulation);
    json_object *outcome = json_new();
    json_put_int(outcome, "cores", replay->simulation.cores);
    json_put_int(outcome, "memory", replay->simulation.memory);
    json_put_seconds(outcome, "seconds", last ? last->end : 0);
    json_object *steps = json_put_array(outcome, "steps");
    LIST_EACH (step, replay->steps) {
        json_object *entry = json_append_object(steps);
        json_put_text(entry, "id", step->begin->step);
        json_put_seconds(entry, "start", step->begin->start);
        json_put_seconds(entry, "seconds", step->end->end - step->begin->start);
    }
    json_put_strings(outcome, "left_out", left_out);
    LIST_OF(const struct job *) chain = {0};
    for (; last; last = last->cause)
        if (last->end > last->ready)
            *LIST_ADD(chain) = last;
    json_object *path = json_put_array(outcome, "critical_path");
    for (size_t i = chain.count; i--;) {
        const struct job *job = chain.items[i];
        json_object *entry = json_append_object(path);
        json_put_text(entry, "step", job->step);
        json_put_text(entry, "job", job->name ? job->name : "");
        json_put_seconds(entry, "start", job->start);
        json_put_seconds(entry, "waited", job->start - job->ready);
        json_put_seconds(entry, "seconds", job->end - job->start);
    }
    return outcome;
}

json_object *replay_build(const struct plan *plan, long cores, long long memory, struct diag *diag)
{
    struct journal journal;
    if (!journal_read(&journal, plan->work, diag))
        return NULL;
    struct replay *replay = replay_new(plan->ninja, cores, memory);
    struct strings left_out = {0};
    LIST_EACH (step, plan->steps) {
        struct job *begin = add_joint(replay, step->id), *end = begin;
        struct strings awaited = {0};
        strings_add_all(&awaited, step->needs);
        strings_add_all(&awaited, step->after);
        LIST_EACH (id, awaited)
            if (map_get(replay->by_id, *id))
                job_after(begin, map_get(replay->by_id, *id));
        struct step_history history = journal_history(&journal, step->id);
        if (history.last.state != DONE) {
            strings_add(&left_out, step->id);
        } else if (step->kind != STEP_FETCH) {
            end = add_work(replay, plan, step, history, begin);
            *LIST_ADD(replay->steps) = (struct span){begin, end};
        }
        map_put(&replay->by_id, step->id, end);
    }
    return outcome_of(replay, left_out);
}

json_object *replay_ninja_folder(const char *folder, long cores, long long memory)
{
    struct replay *replay = replay_new("ninja", cores, memory);
    struct span span = {add_joint(replay, "all"), add_joint(replay, "all")};
    ninja_replay_add(&replay->ninja, folder, STRINGS("all"), span.begin, span.end);
    *LIST_ADD(replay->steps) = span;
    return outcome_of(replay, (struct strings){0});
}
