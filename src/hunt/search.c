#include "hunt/search.h"

#include <string.h>
#include <sys/param.h>

/* A suspect that looks harmless weighs almost nothing, so the search passes over it. It is still
 * not ruled out, and so a wrong guess costs only time. */
#define SUSPICIOUS (1LL << 24)

/* Marks it and all its ancestors. */
static void mark_from(struct suspects suspects, size_t first, bool *marks)
{
    memset(marks, 0, suspects.count);
    marks[first] = true;
    for (size_t i = first; i < suspects.count; i++)
        LIST_EACH (parent, suspects.items[i].parents)
            marks[*parent] |= marks[i];
}

/* The ancestors of the earliest bad one, less those of any good one. */
static bool *open_ones(struct suspects suspects)
{
    bool *open = mem_alloc(suspects.count), *cleared = mem_alloc(suspects.count);
    size_t bad = 0;
    for (size_t i = 0; i < suspects.count; i++) {
        bad = suspects.items[i].finding == BAD ? i : bad;
        cleared[i] |= suspects.items[i].finding == GOOD;
        LIST_EACH (parent, suspects.items[i].parents)
            cleared[*parent] |= cleared[i];
    }
    mark_from(suspects, bad, open);
    for (size_t i = 0; i < suspects.count; i++)
        open[i] &= !cleared[i];
    return open;
}

/* What does not build is often mended some commits later, so the steps away from it double. */
static bool is_near_unbuildable(struct suspects suspects, const bool *open, size_t index)
{
    size_t count = 0, nearest = suspects.count;
    for (size_t i = 0; i < suspects.count; i++) {
        if (!open[i] || suspects.items[i].finding != UNBUILDABLE)
            continue;
        count++;
        nearest = MIN(nearest, i > index ? i - index : index - i);
    }
    return count > 1 && nearest < (size_t)1 << MIN(count - 1, 10U);
}

/* The weight of each one's open ancestors, itself included. Only a merge needs a walk. */
static long long *weights_below(struct suspects suspects, const bool *open)
{
    long long *below = mem_alloc(suspects.count * sizeof *below);
    bool *marks = mem_alloc(suspects.count);
    for (size_t i = suspects.count; i--;) {
        const struct suspect *suspect = &suspects.items[i];
        if (open[i] && suspect->parents.count < 2) {
            below[i] = (suspect->harmless ? 1 : SUSPICIOUS) +
                       (suspect->parents.count ? below[suspect->parents.items[0]] : 0);
        } else if (open[i]) {
            mark_from(suspects, i, marks);
            for (size_t j = i; j < suspects.count; j++)
                below[i] += !marks[j] || !open[j] ? 0 : suspects.items[j].harmless ? 1 : SUSPICIOUS;
        }
    }
    return below;
}

struct suspect *search_next(struct suspects suspects)
{
    const bool *open = open_ones(suspects);
    const long long *below = weights_below(suspects, open);
    long long total = 0, best_score = -1;
    struct suspect *best = NULL;
    for (size_t i = 0; i < suspects.count; i++)
        total = MAX(total, below[i]);
    for (size_t i = 0; i < suspects.count; i++) {
        long long score = MIN(below[i], total - below[i]);
        if (!open[i] || suspects.items[i].finding != UNTRIED || score <= best_score)
            continue;
        score = is_near_unbuildable(suspects, open, i) ? 0 : score;
        if (score > best_score) {
            best = &suspects.items[i];
            best_score = score;
        }
    }
    return best;
}

struct strings search_candidates(struct suspects suspects)
{
    const bool *open = open_ones(suspects);
    struct strings ids = {0};
    for (size_t i = suspects.count; i--;)
        if (open[i])
            strings_add(&ids, suspects.items[i].id);
    return ids;
}
