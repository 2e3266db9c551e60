#include "engine/fan_out.h"

#include "engine/tell.h"
#include "os/process.h"

#include <stdatomic.h>
#include <sys/param.h>
#include <sys/times.h>
#include <unistd.h>

/* Pieces differ in length, so each worker takes the next one when it is free. */
struct queue {
    atomic_size_t taken, done;
    bool quiet;
    double seconds[]; /* of CPU time, for each piece */
};

static double cpu_seconds_so_far(void)
{
    struct tms used;
    times(&used);
    return (double)(used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime) /
           (double)sysconf(_SC_CLK_TCK);
}

static _Noreturn void work_through(struct queue *queue, size_t count, piece_of_work *work,
                                   const void *context)
{
    bool ok = true;
    for (size_t i; ok && (i = queue->taken++) < count;) {
        void *scope = mem_scope_begin();
        struct diag diag = {0};
        double before = cpu_seconds_so_far();
        ok = work(context, i, &diag);
        queue->seconds[i] = cpu_seconds_so_far() - before;
        if (ok && !queue->quiet)
            tell_count(++queue->done, count);
        tell_messages(&diag);
        mem_scope_end(scope);
    }
    fflush(stdout);
    _exit(ok ? EXIT_OK : EXIT_FAILED);
}

static bool run_all(size_t count, long jobs, piece_of_work *work, const void *context, bool quiet)
{
    size_t workers = MIN((size_t)MAX(1, jobs), count);
    struct queue *queue = mem_shared(sizeof *queue + count * sizeof *queue->seconds);
    queue->quiet = quiet;
    LIST_OF(pid_t) children = {0};
    for (size_t i = 0; i < workers; i++) {
        pid_t child = process_fork();
        if (child == 0)
            work_through(queue, count, work, context);
        *LIST_ADD(children) = child;
    }
    bool ok = true;
    LIST_EACH (child, children)
        ok &= process_wait(*child, 0).status == 0;
    if (quiet)
        return ok;
    struct buffer line = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&line, " %.2f", queue->seconds[i]);
    printf(PIECES_MARK "%s\n", buffer_text(&line));
    return ok;
}

bool fan_out(size_t count, long jobs, piece_of_work *work, const void *context)
{
    return run_all(count, jobs, work, context, false);
}

bool fan_out_quietly(size_t count, long jobs, piece_of_work *work, const void *context)
{
    return run_all(count, jobs, work, context, true);
}
