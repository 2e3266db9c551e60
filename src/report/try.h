/* What `llboot try` found, for people and for programs. */
#ifndef LLBOOT_REPORT_TRY_H
#define LLBOOT_REPORT_TRY_H

#include "hunt/try.h"

/* pass, fail or incomplete. */
const char *attempt_verdict(const struct attempt *attempt);
json_object *attempt_json(const struct attempt *attempt);
/* It begins with the verdict. */
const char *attempt_text(const struct attempt *attempt, bool markdown);
/* Lines that GitHub Actions shows beside a pull request. */
const char *attempt_annotations(const struct attempt *attempt);
/* Only new failures are failures in it. */
bool attempt_write_junit(const struct attempt *attempt, const char *path, struct diag *diag);

#endif
