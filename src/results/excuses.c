#include "results/excuses.h"

#include "base/map.h"
#include "results/diff.h"

#include <fnmatch.h>
#include <string.h>

struct wildcard {
    struct excuse *excuse;
    const char *glob, *key_glob;
    const char *part, *key_part; /* text that a match must hold; it is far quicker to look for */
};

struct matcher {
    struct map exact; /* by test_key() */
    LIST_OF(struct wildcard) wildcards;
    struct buffer key;
};

static const char *longest_plain_part(const char *glob)
{
    struct strings parts = text_split(glob, "*?\\");
    const char *longest = "";
    LIST_EACH (part, parts)
        longest = strlen(*part) > strlen(longest) ? *part : longest;
    return longest;
}

/* fnmatch() converts both texts to wide characters each time. */
static bool may_match(const char *glob, const char *part, const char *name)
{
    if (!strstr(name, part))
        return false;
    for (size_t length; *glob; glob += length + (glob[length] != '\0')) {
        length = strcspn(glob, "*?\\");
        name = length ? memmem(name, strlen(name), glob, length) : name;
        if (!name)
            return false;
        name += length;
    }
    return true;
}

static void add_known(struct matcher *matcher, struct excuse *excuse)
{
    struct buffer literal = {0}, glob = {0};
    bool wild = false;
    for (const char *c = excuse->pattern; *c; c++) {
        bool escaped = *c == '\\' && c[1];
        c += escaped;
        wild |= !escaped && strchr("*?", *c);
        buffer_add(&glob, escaped || strchr("[\\", *c) ? "\\" : "");
        buffer_add_bytes(&glob, c, 1);
        buffer_add_bytes(&literal, c, 1);
    }
    const char *key = text_copy(test_key(buffer_text(wild ? &glob : &literal), &matcher->key));
    if (wild)
        *LIST_ADD(matcher->wildcards) = (struct wildcard){
            excuse, glob.data, key, longest_plain_part(glob.data), longest_plain_part(key)};
    else if (!map_get(matcher->exact, key))
        map_put(&matcher->exact, key, excuse);
}

static struct excuse *match_known(struct matcher *matcher, const char *name)
{
    const char *key = test_key(name, &matcher->key);
    struct excuse *exact = map_get(matcher->exact, key);
    if (exact)
        return exact;
    LIST_EACH (wildcard, matcher->wildcards)
        if ((may_match(wildcard->glob, wildcard->part, name) &&
             fnmatch(wildcard->glob, name, 0) == 0) ||
            (may_match(wildcard->key_glob, wildcard->key_part, key) &&
             fnmatch(wildcard->key_glob, key, 0) == 0))
            return wildcard->excuse;
    return NULL;
}

static struct excuse *match_ignored(struct verdict *verdict, size_t first, const struct test *test)
{
    for (size_t i = first; i < verdict->excuses.count; i++) {
        struct excuse *excuse = &verdict->excuses.items[i];
        if (excuse->baseline)
            continue;
        if (excuse->pattern ? strstr(test->name, excuse->pattern) != NULL
                            : test->code == LIT_TIMEOUT)
            return excuse;
    }
    return NULL;
}

static void list_excuses(struct verdict *verdict, const struct policy *policy)
{
    LIST_EACH (entry, policy->known) {
        enum excuse_state state = EXCUSE_UNMATCHED;
        if (!facts_hold(&policy->facts, entry->when))
            state = EXCUSE_OTHER_CONDITIONS;
        else if (entry->until && strcmp(entry->until, policy->today) < 0)
            state = EXCUSE_EXPIRED;
        *LIST_ADD(verdict->excuses) = (struct excuse){entry, entry->pattern, state};
    }
    LIST_EACH (pattern, policy->ignore)
        *LIST_ADD(verdict->excuses) = (struct excuse){NULL, *pattern, EXCUSE_UNMATCHED};
    if (policy->ignore_timeouts)
        *LIST_ADD(verdict->excuses) = (struct excuse){NULL, NULL, EXCUSE_UNMATCHED};
    if (policy->baseline)
        *LIST_ADD(verdict->excuses) =
            (struct excuse){NULL, "(failing in the baseline)", EXCUSE_UNMATCHED, .baseline = true};
}

static struct matcher matcher_for_unmatched(struct verdict *verdict)
{
    struct matcher matcher = {0};
    LIST_EACH (excuse, verdict->excuses)
        if (excuse->known && excuse->state == EXCUSE_UNMATCHED)
            add_known(&matcher, excuse);
    return matcher;
}

void excuses_apply(struct verdict *verdict, const struct results *results,
                   const struct policy *policy)
{
    list_excuses(verdict, policy);
    struct matcher matcher = matcher_for_unmatched(verdict);
    struct map is_new = policy->baseline
                            ? map_of(results_diff(policy->baseline, results).new_failures)
                            : (struct map){0};
    LIST_EACH (failure, verdict->failures) {
        bool named = !text_equal(failure->test.name, UNNAMED_TEST);
        struct excuse *excuse = named ? match_known(&matcher, failure->test.name) : NULL;
        if (!excuse)
            excuse = match_ignored(verdict, policy->known.count, &failure->test);
        if (!excuse && named && policy->baseline && !map_get(is_new, failure->test.name))
            excuse = &verdict->excuses.items[verdict->excuses.count - 1];
        if (excuse) {
            excuse->state = EXCUSE_USED;
            excuse->hidden += failure->count;
        }
        failure->excuse = excuse;
    }

    LIST_EACH (test, verdict->flaky)
        if (match_known(&matcher, test->name))
            strings_add(&verdict->known_flaky, test->name);

    matcher = matcher_for_unmatched(verdict);
    if (!matcher.exact.table && !matcher.wildcards.count)
        return;
    LIST_EACH (test, results->tests) {
        struct excuse *excuse = lit_ran(test->code) && !lit_failed(test->code)
                                    ? match_known(&matcher, test->name)
                                    : NULL;
        if (excuse)
            excuse->state = EXCUSE_NOW_PASSES;
    }
}
