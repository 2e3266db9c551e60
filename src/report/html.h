/* A build's report as one page, with no script and nothing to load. */
#ifndef LLBOOT_REPORT_HTML_H
#define LLBOOT_REPORT_HTML_H

#include "base/json.h"

/* `status` has its findings. */
char *build_html(json_object *status);

#endif
