/* Child processes, always from an argument vector. A child gets SIGTERM if its parent dies. */
#ifndef LLBOOT_OS_PROCESS_H
#define LLBOOT_OS_PROCESS_H

#include "base/text.h"

#include <sys/types.h>

struct command {
    struct strings argv;
    const char *program;        /* started under the name argv[0]; NULL: that itself */
    const char *folder;         /* NULL: the current one */
    const char *input;          /* a file; NULL: none */
    const char *errors;         /* a file for standard error; NULL: it goes with the output */
    struct strings environment; /* NAME=VALUE; added to the inherited variables */
    bool clean_environment;     /* inherit none */
    bool own_group;             /* lead a process group, so that a signal reaches all of it */
    unsigned time_limit;        /* seconds until SIGALRM ends it; 0: none */
    long long stack_size;       /* its soft limit, as far as the hard one allows; 0: inherited */
};

struct outcome {
    int status; /* the exit status; 127 if it could not start; 128 + N after signal N */
    int signal;
    double seconds, cpu_seconds;
    long long peak_memory; /* bytes, of the largest process in it */
    char *output;          /* from process_capture() */
};

/* Standard output and error go to `output`, or stay as they are if that is -1. -1 on failure. */
pid_t process_start(const struct command *command, int output);
/* fork(), for a child that goes on in llboot and ends with _exit(). */
pid_t process_fork(void);
bool process_has_ended(pid_t child);
struct outcome process_wait(pid_t child, double started);

/* Runs with llboot's own standard output and error. */
struct outcome process_run(const struct command *command);
/* Runs, collecting standard output and error together. */
struct outcome process_capture(const struct command *command);
/* The trimmed standard output; NULL unless it exits with 0. */
char *process_answer(const struct command *command);
/* The same for a quick probe. */
char *process_ask(struct strings argv);

/* Seconds on a clock that never jumps. */
double clock_seconds(void);

#endif
