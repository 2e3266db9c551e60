#include "results/policy.h"

#include "base/data.h"
#include "results/latest.h"
#include "results/read.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

bool policy_load(struct policy *policy, const struct criteria *criteria, const char *work,
                 struct diag *diag)
{
    char today[16];
    strftime(today, sizeof today, "%F", localtime(&(time_t){time(NULL)}));
    *policy = (struct policy){
        .ignore = criteria->ignore,
        .ignore_timeouts = criteria->ignore_timeouts,
        .today = text_copy(today),
    };
    LIST_EACH (limit, criteria->max_failed)
        *LIST_ADD(policy->limits) = (struct limit){limit->name, strtoul(limit->value, NULL, 10)};

    bool ok = true;
    LIST_EACH (file, criteria->known)
        ok &= known_read_file(&policy->known, *file, diag);
    const char *shipped = criteria->shipped_known, *text = shipped ? data_text(shipped) : NULL;
    if (text) {
        size_t own = policy->known.count;
        struct input input = input_from_memory(shipped, text, strlen(text));
        ok &= known_read(&policy->known, &input, diag);
        for (size_t i = own; i < policy->known.count; i++)
            policy->known.items[i].shipped = true;
    }
    const char *path = criteria->baseline;
    if (path) {
        struct results *baseline = NEW(struct results);
        ok &= results_read_file(
            baseline, work && latest_is_at(work, path) ? latest_baseline(work) : path, diag);
        if (baseline->gaps.count)
            diag_warning(diag, NULL, "the baseline is incomplete, so old failures may look new: %s",
                         baseline->gaps.items[0]);
        policy->baseline = baseline;
    }
    return ok;
}
