/* Matching failures against a policy's known failures and ignore patterns. */
#ifndef LLBOOT_RESULTS_EXCUSES_H
#define LLBOOT_RESULTS_EXCUSES_H

#include "results/judge.h"

/* Fills in `verdict->excuses`, and each failure's excuse. The first that fits takes a test. */
void excuses_apply(struct verdict *verdict, const struct results *results,
                   const struct policy *policy);

#endif
