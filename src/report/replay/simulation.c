#include "report/replay/simulation.h"

#include <sys/param.h>

struct machine {
    double now;
    long free_cores;
    long long memory, reserved;
    LIST_OF(struct job *) gate; /* the budget's line, from `first` on */
    size_t first;
    struct job_heap running; /* by their ends */
    LIST_OF(struct job_pool *) changed;
};

static void heap_put(struct job_heap *heap, double rank, struct job *job)
{
    LIST_ADD(*heap)->job = job;
    size_t i = heap->count - 1;
    for (; i && heap->items[(i - 1) / 2].rank > rank; i = (i - 1) / 2)
        heap->items[i] = heap->items[(i - 1) / 2];
    heap->items[i] = (struct queued_job){rank, job};
}

static struct job *heap_take(struct job_heap *heap)
{
    struct job *job = heap->items[0].job;
    struct queued_job last = heap->items[--heap->count];
    size_t i = 0;
    for (size_t child; (child = 2 * i + 1) < heap->count; i = child) {
        child += child + 1 < heap->count && heap->items[child + 1].rank < heap->items[child].rank;
        if (last.rank <= heap->items[child].rank)
            break;
        heap->items[i] = heap->items[child];
    }
    heap->items[i] = last;
    return job;
}

struct job *simulation_add(struct simulation *simulation, struct job job)
{
    struct job *added = *LIST_ADD(simulation->jobs) = NEW(struct job);
    *added = job;
    return added;
}

void job_after(struct job *job, struct job *before)
{
    *LIST_ADD(before->users) = job;
    job->awaited++;
}

static void start(struct machine *machine, struct job *job)
{
    struct prelude *prelude = job->prelude;
    const struct job *maker = job->speedup ? job->speedup->maker : NULL;
    double share = maker && maker->end && maker->end <= machine->now ? job->speedup->share : 1;
    if (prelude && !prelude->end)
        prelude->end = machine->now + prelude->seconds * share;
    job->start = machine->now;
    job->end = MAX(machine->now, prelude ? prelude->end : 0) + job->seconds * share;
    heap_put(&machine->running, job->end, job);
}

static void dispatch(struct machine *machine, struct job *job)
{
    if (job->in_budget)
        *LIST_ADD(machine->gate) = job;
    else
        start(machine, job);
}

static void make_ready(struct machine *machine, struct job *job)
{
    job->ready = machine->now;
    if (!job->takes) {
        dispatch(machine, job);
        return;
    }
    heap_put(&job->takes->ready, job->rank, job);
    *LIST_ADD(machine->changed) = job->takes;
}

/* The first in the budget's line holds up the others, and one that is too large runs alone. */
static void start_what_can(struct machine *machine)
{
    LIST_EACH (pool, machine->changed)
        for (; (*pool)->free && (*pool)->ready.count; (*pool)->free--)
            dispatch(machine, heap_take(&(*pool)->ready));
    machine->changed.count = 0;
    for (; machine->first < machine->gate.count && machine->free_cores; machine->first++) {
        struct job *job = machine->gate.items[machine->first];
        if (job->memory && machine->reserved && machine->reserved + job->memory > machine->memory)
            return;
        machine->free_cores--;
        machine->reserved += job->memory;
        start(machine, job);
    }
}

static void finish(struct machine *machine, struct job *job)
{
    machine->free_cores += job->in_budget;
    machine->reserved -= job->in_budget ? job->memory : 0;
    if (job->frees) {
        job->frees->free++;
        *LIST_ADD(machine->changed) = job->frees;
    }
    LIST_EACH (user, job->users) {
        (*user)->cause = job;
        if (!--(*user)->awaited)
            make_ready(machine, *user);
    }
}

const struct job *simulation_run(struct simulation *simulation)
{
    struct machine machine = {.free_cores = simulation->cores, .memory = simulation->memory};
    LIST_EACH (job, simulation->jobs)
        if (!(*job)->awaited)
            make_ready(&machine, *job);
    for (struct job *last = NULL;; finish(&machine, last)) {
        /* All that is ready at one moment competes by rank. */
        if (!machine.running.count || machine.running.items[0].rank > machine.now)
            start_what_can(&machine);
        if (!machine.running.count)
            return last;
        last = heap_take(&machine.running);
        machine.now = last->end;
    }
}
