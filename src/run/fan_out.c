#include "run/fan_out.h"

#include "os/process.h"
#include "run/progress.h"

#include <sys/param.h>
#include <unistd.h>

static _Noreturn void work_through(size_t first, size_t stride, size_t count, piece_of_work *work,
                                   const void *context)
{
    struct diag diag = {0};
    bool ok = true;
    for (size_t i = first; ok && i < count; i += stride) {
        ok = work(context, i, &diag);
        if (ok && first == 0)
            progress_count(i + 1, count);
    }
    progress_show_messages(&diag);
    fflush(stdout);
    _exit(ok ? EXIT_OK : EXIT_JOB_FAILED);
}

bool fan_out(size_t count, long jobs, piece_of_work *work, const void *context)
{
    size_t workers = MIN((size_t)MAX(1, jobs), count);
    LIST_OF(pid_t) children = {0};
    for (size_t i = 0; i < workers; i++) {
        pid_t child = process_fork();
        if (child == 0)
            work_through(i, workers, count, work, context);
        *LIST_ADD(children) = child;
    }
    bool ok = true;
    LIST_EACH (child, children)
        ok &= process_wait(*child, 0).status == 0;
    return ok;
}
