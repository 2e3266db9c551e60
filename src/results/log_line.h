/* What one line of a log means to lit, under colours, a time stamp and another program's prefix. */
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
    LOG_REPORT,  /* the start of lit's JSON or XML */

    /* From the build tool around lit. */
    LOG_TITLE,         /* [0/1] Running the NAME regression tests */
    LOG_BUILD_FAILED,  /* FAILED: TARGET */
    LOG_BUILD_STOPPED, /* ninja: build stopped */
    LOG_BUILD_BROKEN,  /* a failure that cannot be lit's, such as a compile's */
};

struct log_line {
    enum log_kind kind;
    const char *text; /* without colours, time stamp and prefix */
    const char *name; /* not ended by a NUL */
    size_t name_length;
    enum lit_code code; /* LIT_CODE_COUNT for a suite's own, whose NAME it then gives */
    size_t count, total;
    bool has_percentage;
};

/* Changes `text` in place, and points into it. */
struct log_line log_line_parse(char *text);
/* The line without `prefix`, if it has that. Words with digits in them may differ. */
struct log_line log_line_without(struct log_line line, const char *prefix);
/* What stands before lit's own words in a LOG_OTHER line; NULL if it has none of them. */
const char *log_line_prefix(const struct log_line *line);

#endif
