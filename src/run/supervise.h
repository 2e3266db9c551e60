/* Running one step: its output goes to a log, and a signal stops all of its processes. */
#ifndef LLBOOT_RUN_SUPERVISE_H
#define LLBOOT_RUN_SUPERVISE_H

#include "os/process.h"

struct observer {
    void *context;
    void (*line)(void *context, const char *line); /* borrowed, without colours */
    void (*tick)(void *context, long long memory); /* about once a second; may be NULL */
};

/* From here on SIGINT, SIGTERM, SIGHUP and SIGUSR1 are only noted. */
void supervise_catch_signals(void);
/* The signal that asked llboot to stop, or 0. */
int supervise_stop_signal(void);
/* Ends by that signal, so that a shell or make sees why. */
void supervise_die_of_signal(void);

/* The outcome's peak_memory is the largest sum that was seen over all its processes. */
struct outcome supervise(struct command command, int log, const struct observer *observer);

#endif
