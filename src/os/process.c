#include "os/process.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CANNOT_START = 127, PROBE_SECONDS = 60 };

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void end_with(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) /* it died before that took hold */
        _exit(CANNOT_START);
}

pid_t process_fork(void)
{
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        end_with(parent);
    return child;
}

static void limit_stack(rlim_t size)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = MIN(size, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
}

static _Noreturn void become(const struct command *command, int output, int errors, pid_t parent)
{
    static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD};
    for (size_t i = 0; i < COUNT_OF(handled); i++)
        signal(handled[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    end_with(parent);
    if (command->own_group)
        setpgid(0, 0);
    dup2(open(command->input ? command->input : "/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (output >= 0) {
        dup2(output, STDOUT_FILENO);
        dup2(errors >= 0 ? errors : open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    }
    if (command->errors)
        dup2(open(command->errors, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), STDERR_FILENO);
    if (command->clean_environment)
        clearenv();
    LIST_EACH (variable, command->environment)
        putenv((char *)*variable);
    if (command->stack_size)
        limit_stack((rlim_t)command->stack_size);
    alarm(command->time_limit);
    const char *program = command->program ? command->program : command->argv.items[0];
    if (!command->folder || chdir(command->folder) == 0)
        execvp(program, (char *const *)command->argv.items);
    dprintf(STDERR_FILENO, "llboot: error: cannot run %s: %s\n", program, strerror(errno));
    _exit(CANNOT_START);
}

static pid_t start(const struct command *command, int output, int errors)
{
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0)
        become(command, output, errors, parent);
    if (child > 0 && command->own_group)
        setpgid(child, child);
    return child;
}

pid_t process_start(const struct command *command, int output)
{
    return start(command, output, output);
}

bool process_has_ended(pid_t child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static double to_seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct outcome process_wait(pid_t child, double started)
{
    int status;
    struct rusage usage;
    if (child < 0 || TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage)) < 0)
        return (struct outcome){.status = CANNOT_START};
    int ended_by = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return (struct outcome){
        .status = ended_by ? 128 + ended_by : WEXITSTATUS(status),
        .signal = ended_by,
        .seconds = clock_seconds() - started,
        .cpu_seconds = to_seconds(usage.ru_utime) + to_seconds(usage.ru_stime),
        .peak_memory = usage.ru_maxrss * 1024LL,
    };
}

struct outcome process_run(const struct command *command)
{
    double started = clock_seconds();
    return process_wait(process_start(command, -1), started);
}

static struct outcome capture(const struct command *command, bool with_errors)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct outcome){.status = CANNOT_START, .output = text_copy(strerror(errno))};
    double started = clock_seconds();
    pid_t child = start(command, ends[1], with_errors ? ends[1] : -1);
    close(ends[1]);
    struct buffer output = {0};
    file_read_rest(ends[0], &output);
    close(ends[0]);
    struct outcome outcome = process_wait(child, started);
    outcome.output = buffer_text(&output);
    return outcome;
}

struct outcome process_capture(const struct command *command)
{
    return capture(command, true);
}

char *process_answer(const struct command *command)
{
    struct outcome outcome = capture(command, false);
    return outcome.status == 0 ? text_trim(outcome.output) : NULL;
}

char *process_ask(struct strings argv)
{
    return process_answer(&(struct command){
        .argv = argv, .environment = STRINGS("LC_ALL=C"), .time_limit = PROBE_SECONDS});
}
