/* What one line of a log means to lit, under the colours and a CI system's time stamp. */
#ifndef LLBOOT_RESULTS_LOG_LINE_H
#define LLBOOT_RESULTS_LOG_LINE_H

#include "results/results.h"

enum log_kind {
    LOG_OTHER,
    LOG_BLANK,
    LOG_HEADER,  /* -- Testing: COUNT of TOTAL tests, 2 workers -- */
    LOG_RESULT,  /* CODE: NAME (COUNT of TOTAL) */
    LOG_OUTPUT,  /* ******************** TEST 'NAME' FAILED ******************** */
    LOG_STARS,   /* ******************** */
    LOG_LIST,    /* LABEL Tests (COUNT): */
    LOG_TIME,    /* Testing Time: 2.15s */
    LOG_TOTAL,   /* Total Discovered Tests: TOTAL */
    LOG_COUNT,   /*   LABEL : COUNT (50.00%) */
    LOG_STOPPED, /* lit or Ninja gave up; NAME says why */
};

struct log_line {
    enum log_kind kind;
    const char *text; /* without colours and time stamp */
    const char *name; /* not ended by a NUL */
    size_t name_length;
    enum lit_code code;
    size_t count, total;
    bool has_percentage;
};

/* Changes `text` in place, and points into it. */
struct log_line log_line_parse(char *text);

#endif
