#include "results/diff.h"

#include "base/map.h"

/* Where a test is there twice, a failure stands for both. */
static struct map index_by_key(const struct results *results)
{
    struct map index = {0};
    struct buffer key = {0};
    LIST_EACH (test, results->tests) {
        const struct test *earlier = map_get(index, test_key(test->name, &key));
        if (!earlier || (lit_failed(test->code) && !lit_failed(earlier->code)))
            map_put(&index, text_copy(key.data), test);
    }
    return index;
}

static size_t count_unnamed(const struct results *results, bool failed)
{
    size_t count = 0;
    LIST_EACH (run, results->unnamed)
        for (enum lit_code code = 0; code < LIT_CODE_COUNT; code++)
            count += lit_failed(code) == failed ? run->counts[code] : 0;
    return count;
}

struct difference results_diff(const struct results *old, const struct results *new)
{
    bool new_has_unnamed = count_unnamed(new, false) > 0;
    struct difference difference = {.partial = new_has_unnamed || count_unnamed(old, false)};
    struct map before = index_by_key(old), after = index_by_key(new);
    struct buffer key = {0};
    LIST_EACH (test, new->tests) {
        const struct test *was = map_get(before, test_key(test->name, &key));
        if (lit_failed(test->code) && map_get(after, key.data) == test &&
            !(was && lit_failed(was->code)))
            strings_add(&difference.new_failures, test->name);
    }
    if (count_unnamed(new, true) > count_unnamed(old, true))
        strings_add(&difference.new_failures, UNNAMED_TEST);

    LIST_EACH (test, old->tests) {
        const struct test *now = map_get(after, test_key(test->name, &key));
        if (map_get(before, key.data) != test)
            continue;
        /* A shard is named only when it crashes. */
        bool may_be_unnamed = new_has_unnamed || test_is_shard(test->name);
        if (now && !lit_ran(now->code) && lit_ran(test->code))
            strings_add(&difference.unsupported, test->name);
        else if (lit_failed(test->code) &&
                 (now ? !lit_failed(now->code) : may_be_unnamed && !new->gaps.count))
            strings_add(&difference.fixed, test->name);
        else if (!now && !may_be_unnamed)
            strings_add(&difference.vanished, test->name);
    }
    return difference;
}
