#include "results/policy.h"

#include "base/data.h"
#include "results/latest.h"
#include "results/read.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

void policy_describe(json_object *description, const struct recipe *recipe)
{
    json_object *limits = json_get(description, "max_failed");
    if (!limits)
        limits = json_put_object(description, "max_failed");
    struct strings typed = recipe_list(recipe, OPT_MAX_FAILED);
    LIST_EACH (limit, typed) {
        const char *equals = strrchr(*limit, '=');
        json_put_int(limits, text_slice(*limit, (size_t)(equals - *limit)),
                     strtoll(equals + 1, NULL, 10));
    }
    if (recipe_place(recipe, OPT_KNOWN))
        json_put_strings(description, "known", recipe_list(recipe, OPT_KNOWN));
    if (recipe_place(recipe, OPT_IGNORE))
        json_put_strings(description, "ignore", recipe_list(recipe, OPT_IGNORE));
    if (recipe_place(recipe, OPT_IGNORE_TIMEOUTS))
        json_put_bool(description, "ignore_timeouts", recipe_switch(recipe, OPT_IGNORE_TIMEOUTS));
    if (recipe_place(recipe, OPT_BASELINE))
        json_put_text(description, "baseline", recipe_text(recipe, OPT_BASELINE));
}

bool policy_load(struct policy *policy, json_object *description, const char *work,
                 struct diag *diag)
{
    char today[16];
    strftime(today, sizeof today, "%F", localtime(&(time_t){time(NULL)}));
    *policy = (struct policy){
        .ignore = json_strings(description, "ignore"),
        .ignore_timeouts = json_flag(description, "ignore_timeouts"),
        .today = text_copy(today),
    };
    json_object *limits = json_get(description, "max_failed");
    struct strings suites = json_keys(limits), files = json_strings(description, "known");
    LIST_EACH (suite, suites)
        *LIST_ADD(policy->limits) = (struct limit){*suite, (size_t)json_int(limits, *suite)};

    bool ok = true;
    LIST_EACH (file, files)
        ok &= known_read_file(&policy->known, *file, diag);
    const char *shipped = json_text(description, "shipped_known"),
               *text = shipped ? data_text(shipped) : NULL;
    if (text) {
        size_t own = policy->known.count;
        struct input input = input_from_memory(shipped, text, strlen(text));
        ok &= known_read(&policy->known, &input, diag);
        for (size_t i = own; i < policy->known.count; i++)
            policy->known.items[i].shipped = true;
    }
    const char *path = json_text(description, "baseline");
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
