#include "steps/executor.h"

#include "engine/busy.h"
#include "engine/lock.h"
#include "engine/tell.h"
#include "os/family.h"
#include "os/local.h"
#include "os/supervise.h"
#include "steps/keeper.h"
#include "steps/stage/stored.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 250 };

const struct action *action_of(const struct step *step)
{
    static const struct action *const actions[STEP_KIND_COUNT] = {
#define STEP_KIND(constant, name, version, traits, seconds, action) &(action),
#include "model/step_kinds.def"
#undef STEP_KIND
    };
    return actions[step->kind];
}

const char *step_outdated(const struct plan *plan, const struct step *step)
{
    return action_of(step)->outdated ? action_of(step)->outdated(plan, step) : NULL;
}

const char **plan_standing(const struct plan *plan, struct journal *journal, struct diag *diag)
{
    return journal_read(journal, plan->work, diag)
               ? plan_reasons_to_run(plan, plan->steps.count, journal, step_outdated)
               : NULL;
}

struct child {
    const struct step *step;
    pid_t keeper;
    struct line_reader output;
    struct keeper_report *report;
    const struct listener *listener;
};

struct processes {
    const struct plan *plan;
    struct listener listener;
    LIST_OF(struct child) children;
    double ticked;
};

static void start(void *context, const struct step *step, const char *key, bool was_cut)
{
    struct processes *processes = context;
    int ends[2] = {-1, -1};
    struct child child = {step, -1, .report = mem_shared(sizeof *child.report),
                          .listener = &processes->listener};
    if (pipe2(ends, O_CLOEXEC) == 0 && (child.keeper = process_fork()) == 0) {
        lock_disown();
        close(ends[0]);
        keep_step(processes->plan, step, action_of(step), key, was_cut, ends[1], child.report);
        _exit(EXIT_OK);
    }
    close(ends[1]);
    child.output.descriptor = ends[0];
    *LIST_ADD(processes->children) = child;
}

static void pass_on(void *context, const char *line)
{
    const struct child *child = context;
    static const char *const marks[] = {
        [EVENT_EXPECTED] = EXPECTED_MARK, [EVENT_USAGE] = USAGE_MARK, [EVENT_NOTE] = TELL_MARK};
    struct event event = {EVENT_OUTPUT, child->step, line};
    for (enum event_kind kind = 0; kind < COUNT_OF(marks); kind++)
        if (marks[kind] && text_starts(line, marks[kind]))
            event = (struct event){kind, child->step, text_after(line, marks[kind])};
    child->listener->hear(child->listener->context, &event);
}

static struct ending reap(struct processes *processes, struct child *place)
{
    struct child child = *place;
    *place = processes->children.items[--processes->children.count];
    close(child.output.descriptor);
    struct outcome own = process_wait(child.keeper, 0);
    if (!processes->children.count) /* what a keeper that was killed has left */
        family_end();
    const struct keeper_report *report = child.report;
    if (report->state == NEVER_RUN)
        return (struct ending){child.step,
                               supervise_stop_signal() ? STOPPED : FAILED,
                               EXIT_FAILED,
                               {.status = EXIT_FAILED, .signal = own.signal}};
    return (struct ending){child.step,
                           report->state,
                           report->code,
                           report->outcome,
                           *report->result ? report->result : NULL,
                           *report->again ? report->again : NULL};
}

static void stop_all(void *context)
{
    const struct processes *processes = context;
    LIST_EACH (child, processes->children)
        if (child->keeper > 0)
            kill(child->keeper, SIGTERM);
}

static struct ending wait_for_one(void *context)
{
    struct processes *processes = context;
    size_t count = processes->children.count;
    struct pollfd *pipes = mem_alloc(count * sizeof *pipes);
    for (bool told = false;;) {
        if (supervise_stop_signal() && !told) {
            stop_all(processes);
            told = true;
        }
        for (size_t i = 0; i < count; i++)
            pipes[i] = (struct pollfd){processes->children.items[i].output.descriptor, POLLIN};
        poll(pipes, count, POLL_MILLISECONDS);
        for (size_t i = 0; i < count; i++) {
            struct child *child = &processes->children.items[i];
            if (child->keeper < 0 ||
                (pipes[i].revents && !line_reader_read(&child->output, -1, pass_on, child)))
                return reap(processes, child);
        }
        if (clock_seconds() - processes->ticked >= 1) {
            processes->ticked = clock_seconds();
            processes->listener.hear(
                processes->listener.context,
                &(struct event){EVENT_TICK, .outcome.peak_memory = family_usage().memory});
        }
    }
}

static bool is_asked_to_stop(void *context)
{
    (void)context;
    return supervise_stop_signal();
}

static const char *restore(void *context, const struct stage *stage, const char *key)
{
    const struct processes *processes = context;
    struct diag notes = {0};
    const char *result = stage_from_store(processes->plan, stage, key, &notes);
    char *cursor = text_copy(tell_messages_text(&notes));
    for (const char *line; (line = text_next_line(&cursor));)
        pass_on(&(struct child){.listener = &processes->listener}, line);
    return result;
}

enum exit_code plan_execute(const struct plan *plan, struct run_request request,
                            struct listener listener, struct diag *diag)
{
    struct journal journal;
    if (!journal_read(&journal, plan->work, diag))
        return EXIT_BAD_INPUT;
    const struct step *last = request.only ? request.only : request.until,
                      *install = plan_step_of(plan, STEP_INSTALL, NULL);
    if (install && (!last || last >= install) && !lock_take_prefix(plan->prefix, diag))
        return EXIT_FAILED;
    supervise_catch_signals();
    busy_begin(plan->work);
    struct processes processes = {plan, listener};
    struct executor executor = {&processes, step_outdated,    start,  wait_for_one,
                                stop_all,   is_asked_to_stop, restore};
    enum exit_code code = run_graph(plan, request, &journal, &executor, listener, diag);
    if (supervise_stop_signal())
        listener.hear(
            listener.context,
            &(struct event){EVENT_NOTE,
                            .text = "llboot: stopped; the same command goes on from here"});
    local_forget(plan->work);
    busy_end(plan->work);
    return supervise_stop_signal() ? EXIT_FAILED : code;
}
