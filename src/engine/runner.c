#include "engine/runner.h"

#include <float.h>
#include <sys/param.h>

enum { MOST_PASSES = 3 };

#define ONLY_PROGRAMS "the store had only this stage's programs"

struct slot {
    enum { LEFT_OUT, WAITING, RUNNING, SETTLED } phase;
    const char *forced; /* why it runs even if it is finished; may be NULL */
    const char *key;
    double path; /* the guessed seconds from its start to the end of the build */
    bool retried, store_was_asked;
};

struct runner {
    const struct plan *plan;
    struct journal *journal;
    const struct executor *executor;
    struct listener listener;
    struct diag *diag;
    struct slot *slots; /* one for each step */
    long long running;
    int passes;
    bool halted;
    enum exit_code code;
};

static struct slot *slot_of(const struct runner *runner, const struct step *step)
{
    return &runner->slots[step - runner->plan->steps.items];
}

static void emit(const struct runner *runner, struct event event)
{
    runner->listener.hear(runner->listener.context, &event);
}

static struct strings awaited_by(const struct step *step)
{
    struct strings ids = {0};
    strings_add_all(&ids, step->needs);
    strings_add_all(&ids, step->after);
    return ids;
}

static size_t count_requested(const struct plan *plan, struct run_request request)
{
    const struct step *last = request.only ? request.only : request.until;
    return last ? (size_t)(last - plan->steps.items) + 1 : plan->steps.count;
}

static bool came_from_store(const struct journal *journal, const struct step *step)
{
    return journal_history(journal, step->id).last.from_store;
}

/* Whoever asks for such a step wants its files. */
static bool is_hollow(const struct journal *journal, const struct step *step)
{
    return step && step->kind != STEP_BUILD && came_from_store(journal, step);
}

static void measure_paths(struct runner *runner)
{
    const struct plan *plan = runner->plan;
    for (size_t i = plan->steps.count; i--;) {
        const struct step *step = &plan->steps.items[i];
        runner->slots[i].path += step->seconds;
        struct strings awaited = awaited_by(step);
        LIST_EACH (id, awaited) {
            struct slot *before = slot_of(runner, plan_step(plan, *id));
            before->path = MAX(before->path, runner->slots[i].path);
        }
    }
}

static bool is_ready(const struct runner *runner, const struct step *step)
{
    if (slot_of(runner, step)->phase != WAITING)
        return false;
    struct strings awaited = awaited_by(step);
    LIST_EACH (id, awaited) {
        const struct slot *other = slot_of(runner, plan_step(runner->plan, *id));
        if (other->phase == WAITING || other->phase == RUNNING)
            return false;
    }
    return true;
}

static const struct step *next_step(const struct runner *runner)
{
    const struct step *best = NULL;
    double longest = -1;
    LIST_EACH (step, runner->plan->steps) {
        double path = step_has(step, URGENT) ? DBL_MAX : slot_of(runner, step)->path;
        if (path > longest && is_ready(runner, step)) {
            best = step;
            longest = path;
        }
    }
    return best;
}

static void halt(struct runner *runner, enum exit_code code)
{
    if (runner->halted)
        return;
    runner->halted = true;
    runner->code = code;
    runner->executor->stop_all(runner->executor->context);
}

static bool note(struct runner *runner, struct journal_entry entry)
{
    bool ok = journal_add(runner->journal, entry, runner->diag);
    if (!ok)
        halt(runner, EXIT_FAILED);
    return ok;
}

static bool builds_stage(const struct step *step, const struct stage *stage)
{
    return step_has(step, IN_STAGE) && text_equal(step->stage, stage->name);
}

/* Each of these steps has its key as its result, so all keys are known before the first runs. */
static bool take_from_store(struct runner *runner, const struct stage *stage)
{
    const struct plan *plan = runner->plan;
    const struct step *build = plan_step_of(plan, STEP_BUILD, stage->name);
    struct slot *slot = slot_of(runner, build);
    if (!stage->storable || slot->phase != WAITING || slot->forced || slot->store_was_asked)
        return false;
    slot->store_was_asked = true;

    struct journal trial = {0};
    LIST_EACH (entry, runner->journal->entries)
        *LIST_ADD(trial.entries) = *entry;
    const char *key = NULL;
    LIST_EACH (step, plan->steps) {
        if (!builds_stage(step, stage))
            continue;
        struct journal_entry start = step_start_entry(plan, step, &trial);
        start.from_store = true;
        key = start.key;
        journal_add(&trial, start, runner->diag);
        journal_add(&trial, (struct journal_entry){step->id, DONE, .result = key}, runner->diag);
    }
    /* If this very stage was built here, Ninja has less to do than a copy would. */
    struct journal_entry last = journal_history(runner->journal, build->id).last;
    if (last.state == DONE && !last.from_store && text_equal(last.key, key))
        return false;
    const char *result = runner->executor->restore(runner->executor->context, stage, key);
    if (!result)
        return false;

    for (size_t i = runner->journal->entries.count; i < trial.entries.count; i++) {
        if (i == trial.entries.count - 1)
            trial.entries.items[i].result = result;
        note(runner, trial.entries.items[i]);
        slot_of(runner, plan_step(plan, trial.entries.items[i].step))->phase = SETTLED;
    }
    emit(runner,
         (struct event){EVENT_NOTE, build, text_format("%s comes from the store", stage->name)});
    return true;
}

/* True if earlier steps of its stage must first be run for real. */
static bool revive_hollow_steps(struct runner *runner, const struct step *step,
                                const struct stage *stage)
{
    bool any = false;
    for (const struct step *other = runner->plan->steps.items; other < step; other++) {
        if (builds_stage(other, stage) && is_hollow(runner->journal, other)) {
            *slot_of(runner, other) =
                (struct slot){WAITING, ONLY_PROGRAMS, .path = slot_of(runner, other)->path};
            any = true;
        }
    }
    return any;
}

static void consider(struct runner *runner, const struct step *step)
{
    const struct plan *plan = runner->plan;
    struct slot *slot = slot_of(runner, step);
    const char *reason = step_reason_to_run(plan, step, runner->journal, runner->executor->probe);
    if (!reason && !slot->forced) {
        slot->phase = SETTLED;
        return;
    }
    const struct stage *stage = step_has(step, IN_STAGE) ? plan_stage(plan, step->stage) : NULL;
    if (stage && (take_from_store(runner, stage) || revive_hollow_steps(runner, step, stage)))
        return;

    bool was_cut = journal_history(runner->journal, step->id).last.state != DONE;
    struct journal_entry start = step_start_entry(plan, step, runner->journal);
    if (!note(runner, start))
        return;
    emit(runner, (struct event){EVENT_STARTED, step, reason ? reason : slot->forced});
    slot->phase = RUNNING;
    slot->forced = NULL;
    slot->key = start.key;
    runner->running++;
    runner->executor->start(runner->executor->context, step, start.key, was_cut);
}

static void reconsider_settled_steps(struct runner *runner)
{
    LIST_EACH (step, runner->plan->steps)
        if (slot_of(runner, step)->phase == SETTLED)
            slot_of(runner, step)->phase = WAITING;
}

static void begin_another_pass(struct runner *runner, const struct ending *ending)
{
    if (++runner->passes == MOST_PASSES) {
        diag_error(runner->diag, NULL, "what %s reads keeps changing: %s", ending->step->id,
                   ending->again);
        diag_remedy(runner->diag, "build again once that has stopped");
        halt(runner, EXIT_FAILED);
    }
    reconsider_settled_steps(runner);
}

static void conclude(struct runner *runner, struct ending ending)
{
    const struct step *step = ending.step;
    struct slot *slot = slot_of(runner, step);
    runner->running--;
    slot->phase = SETTLED;
    note(runner, (struct journal_entry){
                     step->id, ending.state, .result = ending.result ? ending.result : slot->key,
                     .seconds = ending.outcome.seconds, .cpu_seconds = ending.outcome.cpu_seconds,
                     .peak_memory = ending.outcome.peak_memory});
    if (ending.state == FAILED && ending.again && !slot->retried && !runner->halted) {
        *slot =
            (struct slot){WAITING, .path = slot->path, .retried = true, .store_was_asked = true};
        emit(runner, (struct event){EVENT_STOPPED, step});
        emit(runner, (struct event){EVENT_NOTE, step,
                                    text_format("%s failed because %s; trying once more", step->id,
                                                ending.again)});
        reconsider_settled_steps(runner);
        return;
    }
    enum event_kind kind = ending.state == DONE     ? EVENT_DONE
                           : ending.state == FAILED ? EVENT_FAILED
                                                    : EVENT_STOPPED;
    emit(runner, (struct event){kind, step, .outcome = ending.outcome});
    if (ending.state == DONE && ending.again)
        begin_another_pass(runner, &ending);
    else if (ending.state == FAILED && ending.code == EXIT_CHECK_FAILED && step->go_on)
        runner->code = runner->halted ? runner->code : ending.code;
    else if (ending.state != DONE)
        halt(runner, ending.state == FAILED ? ending.code : EXIT_FAILED);
}

static bool needs_are_met(const struct runner *runner, const struct step *step)
{
    const struct plan *plan = runner->plan;
    size_t count = (size_t)(step - plan->steps.items);
    const char **reasons =
        plan_reasons_to_run(plan, count, runner->journal, runner->executor->probe);
    for (size_t i = 0; i < count; i++) {
        if (!reasons[i] || !plan_step_needs(plan, step, &plan->steps.items[i]))
            continue;
        diag_error(runner->diag, NULL, "%s needs %s, which is not finished%s%s", step->id,
                   plan->steps.items[i].id, *reasons[i] ? ": " : "", reasons[i]);
        return diag_remedy(
            runner->diag, "run `llboot build --until %s` first, with the same recipe", step[-1].id);
    }
    return true;
}

static bool serves_last_stage(const struct plan *plan, const struct step *step)
{
    return step->kind == STEP_FETCH || step->kind == STEP_PATCH ||
           (text_equal(step->stage, plan_last_stage(plan)->name) && step->kind != STEP_BOOST);
}

bool run_has_work(const struct plan *plan, struct run_request request,
                  const struct journal *journal, step_probe *probe)
{
    if (request.only || is_hollow(journal, request.until))
        return true;
    for (size_t i = 0; i < count_requested(plan, request); i++)
        if (step_reason_to_run(plan, &plan->steps.items[i], journal, probe))
            return true;
    return false;
}

enum exit_code run_graph(const struct plan *plan, struct run_request request,
                         struct journal *journal, const struct executor *executor,
                         struct listener listener, struct diag *diag)
{
    struct runner runner = {plan,     journal,
                            executor, listener,
                            diag,     mem_alloc((plan->steps.count + 1) * sizeof(struct slot))};
    if (request.only && !needs_are_met(&runner, request.only))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; !request.only && i < count_requested(plan, request); i++)
        runner.slots[i].phase =
            request.last_stage_alone && !serves_last_stage(plan, &plan->steps.items[i]) ? LEFT_OUT
                                                                                        : WAITING;
    if (request.only)
        *slot_of(&runner, request.only) = (struct slot){WAITING, ""};
    else if (is_hollow(journal, request.until))
        slot_of(&runner, request.until)->forced = ONLY_PROGRAMS;
    measure_paths(&runner);

    /* Compiles and tests queue for the one budget. This limit is for the steps themselves. */
    for (;;) {
        if (executor->is_asked_to_stop(executor->context))
            halt(&runner, EXIT_FAILED);
        const struct step *step =
            runner.halted || runner.running >= MAX(1, plan->jobs) ? NULL : next_step(&runner);
        if (step)
            consider(&runner, step);
        else if (runner.running)
            conclude(&runner, executor->wait(executor->context));
        else
            return runner.code;
    }
}
