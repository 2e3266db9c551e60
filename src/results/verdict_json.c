#include "results/verdict.h"

#include "base/map.h"

#include <stdlib.h>
#include <string.h>

static int largest_first(const void *a, const void *b)
{
    const struct failure_group *left = a, *right = b;
    return left->count != right->count ? (left->count < right->count ? 1 : -1)
                                       : strcmp(left->cause, right->cause);
}

struct failure_groups verdict_groups(const struct verdict *verdict)
{
    struct failure_groups groups = {0};
    struct map by_cause = {0};
    LIST_OF(struct failure_group *) found = {0};
    LIST_EACH (failure, verdict->failures) {
        if (failure->excuse)
            continue;
        struct failure_group *group = map_get(by_cause, failure->cause);
        if (!group) {
            group = *LIST_ADD(found) = NEW(struct failure_group);
            group->cause = failure->cause;
            map_put(&by_cause, failure->cause, group);
        }
        group->count += failure->count;
        *LIST_ADD(group->members) = failure;
    }
    LIST_EACH (group, found)
        *LIST_ADD(groups) = **group;
    if (groups.count)
        qsort(groups.items, groups.count, sizeof *groups.items, largest_first);
    return groups;
}

const char *excuse_name(const struct excuse *excuse)
{
    return excuse->pattern ? excuse->pattern : "(timeouts)";
}

const char *excuse_state_word(enum excuse_state state)
{
    static const char *const words[] = {
        [EXCUSE_USED] = "used",
        [EXCUSE_NOW_PASSES] = "now passes",
        [EXCUSE_UNMATCHED] = "matched nothing",
        [EXCUSE_EXPIRED] = "expired",
        [EXCUSE_OTHER_CONDITIONS] = "does not apply",
    };
    return words[state];
}

static void put_count(json_object *object, const char *key, size_t count)
{
    json_put_int(object, key, (long long)count);
}

json_object *verdict_summary(const struct verdict *verdict)
{
    json_object *summary = json_new();
    json_put_text(summary, "verdict", verdict_word(verdict->word));
    put_count(summary, "total", verdict->total);
    put_count(summary, "ran", verdict->ran);
    put_count(summary, "failed", verdict->failed);
    put_count(summary, "known", verdict->known);
    put_count(summary, "ignored", verdict->ignored);
    json_put_strings(summary, "reasons", verdict->reasons);
    json_put_strings(summary, "remarks", verdict->remarks);
    json_object *suites = json_put_array(summary, "suites"),
                *limits = json_put_array(summary, "limits");
    LIST_EACH (suite, verdict->suites) {
        json_object *entry = json_append_object(suites);
        json_put_text(entry, "name", suite->name);
        put_count(entry, "total", suite->total);
        put_count(entry, "ran", suite->ran);
        put_count(entry, "failed", suite->failed);
        put_count(entry, "known", suite->known);
        put_count(entry, "ignored", suite->ignored);
        put_count(entry, "flaky", suite->flaky);
        json_put_bool(entry, "broken", suite->broken);
    }
    LIST_EACH (limit, verdict->limits) {
        json_object *entry = json_append_object(limits);
        json_put_text(entry, "suite", limit->suite);
        put_count(entry, "allowed", limit->allowed);
        put_count(entry, "failed", limit->failed);
    }
    return summary;
}

json_object *verdict_summary_with_names(const struct verdict *verdict)
{
    json_object *summary = verdict_summary(verdict);
    struct strings allowed = {0}, flaky = {0};
    LIST_EACH (failure, verdict->failures)
        if (!failure->excuse)
            strings_add(&allowed, failure->test.name);
    LIST_EACH (test, verdict->flaky)
        strings_add(&flaky, test->name);
    json_put_strings(summary, "allowed_failures", allowed);
    json_put_strings(summary, "flaky", flaky);
    return summary;
}

static json_object *add_test(json_object *list, const struct test *test)
{
    json_object *entry = json_append_object(list);
    json_put_text(entry, "name", test->name);
    json_put_text(entry, "code", lit_codes[test->code].code);
    if (test->repeat)
        json_put_text(entry, "repeat", test->repeat);
    return entry;
}

json_object *verdict_failures(const struct verdict *verdict)
{
    json_object *list = json_new_array();
    for (int excused = 0; excused <= 1; excused++) {
        LIST_EACH (failure, verdict->failures) {
            const struct excuse *excuse = failure->excuse;
            if ((excuse != NULL) != excused)
                continue;
            json_object *entry = add_test(list, &failure->test);
            const char *output = failure->test.output;
            json_put_text(entry, "output", text_strip_escapes(text_copy(output ? output : "")));
            json_put_text(entry, "excuse", !excuse ? NULL : excuse->known ? "known" : "ignored");
        }
    }
    return list;
}

json_object *verdict_json(const struct verdict *verdict)
{
    json_object *json = verdict_summary(verdict);
    json_object *counted = json_put_array(json, "failures"),
                *known = json_put_array(json, "known_failures");
    json_object *ignored = json_put_array(json, "ignored_failures"),
                *flaky = json_put_array(json, "flaky");
    struct strings new_failures = {0};
    LIST_EACH (failure, verdict->failures) {
        const struct excuse *excuse = failure->excuse;
        json_object *entry = add_test(!excuse         ? counted
                                      : excuse->known ? known
                                                      : ignored,
                                      &failure->test);
        if (excuse)
            json_put_text(entry, "entry", excuse_name(excuse));
        if (failure->is_new)
            strings_add(&new_failures, failure->test.name);
    }
    LIST_EACH (test, verdict->flaky)
        add_test(flaky, test);
    json_put_strings(json, "new_failures", new_failures);

    json_object *list = json_put_array(json, "groups");
    struct failure_groups groups = verdict_groups(verdict);
    LIST_EACH (group, groups) {
        json_object *entry = json_append_object(list);
        struct strings names = {0};
        LIST_EACH (member, group->members)
            strings_add(&names, (*member)->test.name);
        json_put_text(entry, "cause", group->cause);
        json_put_strings(entry, "tests", names);
    }
    list = json_put_array(json, "entries");
    LIST_EACH (excuse, verdict->excuses) {
        json_object *entry = json_append_object(list);
        json_put_text(entry, "kind",
                      excuse->known      ? "known"
                      : excuse->baseline ? "baseline"
                                         : "ignore");
        json_put_text(entry, "pattern", excuse_name(excuse));
        json_put_text(entry, "reason", excuse->known ? excuse->known->reason : NULL);
        json_put_text(entry, "state", excuse_state_word(excuse->state));
        put_count(entry, "hidden", excuse->hidden);
    }
    return json;
}
