#include "compile/boosted.h"

#include "compile/blame.h"
#include "os/path.h"
#include "run/progress.h"

#include <unistd.h>

const char *boosted_path(const struct invocation *invocation)
{
    return text_format("%s/" BOOSTED_PREFIX "-%s", path_parent(invocation->compiler),
                       invocation->compiler_id);
}

struct outcome boosted_capture(const struct invocation *invocation, struct command command)
{
    bool compiles = invocation->source && text_equal(command.argv.items[0], invocation->compiler);
    const char *twin = compiles ? boosted_path(invocation) : NULL;
    if (!twin || !path_is_program(twin))
        return process_capture(&command);
    command.program = twin;
    struct outcome first = process_capture(&command);
    if (failure_of(&first) != FAILURE_CRASH && failure_of(&first) != FAILURE_MACHINE)
        return first;

    command.program = NULL;
    struct outcome second = process_capture(&command);
    if (second.status == 0 && unlink(twin) == 0)
        progress_show(text_format("llboot: warning: the boosted clang failed on %s and the plain "
                                  "one did not, so that does the rest",
                                  invocation->source));
    second.cpu_seconds += first.cpu_seconds;
    return second;
}
