/* What the runner tells those who show or log a build. */
#ifndef LLBOOT_MODEL_EVENT_H
#define LLBOOT_MODEL_EVENT_H

#include "base/diag.h"
#include "model/plan.h"
#include "os/process.h"

enum event_kind {
    EVENT_STARTED,  /* `text` says why it runs again, and is "" the first time */
    EVENT_EXPECTED, /* `text` is a line of a dry run, which lists the work to come */
    EVENT_OUTPUT,   /* `text` is a line that the step has printed */
    EVENT_USAGE,    /* `text` has the CPU seconds of its finished and its running commands */
    EVENT_DONE,
    EVENT_FAILED,
    EVENT_STOPPED,
    EVENT_NOTE, /* `text` is for people; there may be no step */
    EVENT_TICK, /* about once a second, with no step */
};

/* All of it is borrowed. */
struct event {
    enum event_kind kind;
    const struct step *step;
    const char *text;
    struct outcome outcome; /* when it has ended; for a tick, the build's memory now */
};

struct listener {
    void *context;
    void (*hear)(void *context, const struct event *event);
};

#endif
