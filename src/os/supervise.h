/* Running one command: its output goes to a log, and a signal stops all of its processes. */
#ifndef LLBOOT_OS_SUPERVISE_H
#define LLBOOT_OS_SUPERVISE_H

#include "os/family.h"
#include "os/process.h"

struct observer {
    void *context;
    void (*line)(void *context, const char *line);    /* borrowed, without colours; may be NULL */
    void (*usage)(void *context, struct usage usage); /* each second; may be NULL */
};

/* All zeros, but for the descriptor, is a new one. Longer lines are cut. */
struct line_reader {
    int descriptor;
    char line[4096];
    size_t length;
};

/* Reads once, copies that to `log` unless that is -1, and hands each whole line on. False at the
 * end of the input. */
bool line_reader_read(struct line_reader *reader, int log,
                      void (*line)(void *context, const char *line), void *context);

/* From here on SIGINT, SIGTERM, SIGHUP and SIGUSR1 are only noted. */
void supervise_catch_signals(void);
/* The signal that asked llboot to stop, or 0. */
int supervise_stop_signal(void);
/* Ends by that signal, so that a shell or make sees why. */
void supervise_die_of_signal(void);

/* If the observer hears of usage, the outcome's peak_memory is the largest sum that was seen. */
struct outcome supervise(struct command command, int log, const struct observer *observer);

#endif
