#include "os/supervise.h"

#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { GRACE_SECONDS = 10, POLL_MILLISECONDS = 250 };

static volatile sig_atomic_t stop_signal;

static void note_signal(int number)
{
    stop_signal = number;
}

static void stop_on(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
}

void supervise_catch_signals(void)
{
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* nohup is obeyed */
        stop_on(SIGHUP);
    stop_on(SIGINT);
    stop_on(SIGTERM);
    stop_on(SIGUSR1);         /* Slurm's warning of the time limit */
    signal(SIGPIPE, SIG_IGN); /* a closed terminal or pipe does not end a build */
    family_adopt_orphans();
}

int supervise_stop_signal(void)
{
    return stop_signal;
}

void supervise_die_of_signal(void)
{
    signal(stop_signal, SIG_DFL);
    raise(stop_signal);
}

bool line_reader_read(struct line_reader *reader, int log,
                      void (*line)(void *context, const char *line), void *context)
{
    char block[1 << 14];
    ssize_t length = TEMP_FAILURE_RETRY(read(reader->descriptor, block, sizeof block));
    if (length <= 0)
        return false;
    if (log >= 0)
        file_write_all(log, block, (size_t)length);
    for (ssize_t i = 0; i < length; i++) {
        if (block[i] == '\n') {
            reader->line[reader->length] = '\0';
            if (line)
                line(context, text_strip_escapes(reader->line));
            reader->length = 0;
        } else if (reader->length < sizeof reader->line - 1) {
            reader->line[reader->length++] = block[i];
        }
    }
    return true;
}

struct outcome supervise(struct command command, int log, const struct observer *observer)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return process_wait(-1, 0);
    command.own_group = true;
    double started = clock_seconds(), ticked = 0, asked_to_stop = 0;
    pid_t child = process_start(&command, ends[1]);
    close(ends[1]);

    struct line_reader reader = {ends[0]};
    long long peak = 0;
    while (child > 0) {
        /* The child's end, not the pipe's: a test may leave a daemon that keeps the pipe open. */
        bool ended = process_has_ended(child);
        struct pollfd output = {.fd = reader.descriptor, .events = POLLIN};
        if (poll(&output, 1, ended ? 0 : POLL_MILLISECONDS) > 0
                ? !line_reader_read(&reader, log, observer->line, observer->context)
                : ended)
            break;
        family_reap_orphans(child); /* the sanitizers' tests leave thousands of symbolizers */
        double now = clock_seconds();
        if (stop_signal && !asked_to_stop) {
            asked_to_stop = now;
            kill(-child, SIGTERM);
        } else if (asked_to_stop && now - asked_to_stop > GRACE_SECONDS) {
            kill(-child, SIGKILL);
        }
        if (observer->usage && now - ticked >= 1) {
            ticked = now;
            struct usage usage = family_usage();
            peak = MAX(peak, usage.memory);
            observer->usage(observer->context, usage);
        }
    }
    close(reader.descriptor);
    struct outcome outcome = process_wait(child, started);
    outcome.peak_memory = MAX(outcome.peak_memory, peak);
    family_end();
    return outcome;
}
