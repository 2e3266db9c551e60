#include "steps/stage/header_sets.h"

#include "base/digest.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Making a precompiled header costs about two parses; the third pays for its disk space. */
enum { PARSES_TO_MAKE = 3, WORD_BITS = 64 };

struct candidate {
    uint64_t *bits;
    size_t consumer;
    long long cost;
    long long gain; /* as last worked out; choosing other sets only lowers it */
};

struct chooser {
    const struct consumer *consumers;
    size_t count, header_count, words;
    const long long *costs;
    uint64_t **includes; /* of each consumer */
    long long *saved;    /* for each consumer, by the sets chosen so far */
    LIST_OF(struct candidate) candidates;
    struct map seen;
};

static bool has_bit(const uint64_t *bits, size_t id)
{
    return bits[id / WORD_BITS] >> id % WORD_BITS & 1;
}

static bool is_subset(const uint64_t *part, const uint64_t *whole, size_t words)
{
    for (size_t i = 0; i < words; i++)
        if (part[i] & ~whole[i])
            return false;
    return true;
}

static long long gain_of(const struct chooser *chooser, const struct candidate *candidate)
{
    long long gain = -PARSES_TO_MAKE * candidate->cost;
    for (size_t i = 0; i < chooser->count; i++)
        if (candidate->cost > chooser->saved[i] &&
            is_subset(candidate->bits, chooser->includes[i], chooser->words))
            gain += candidate->cost - chooser->saved[i];
    return gain;
}

static void offer(struct chooser *chooser, struct candidate candidate)
{
    char *key = digest_bytes(candidate.bits, chooser->words * sizeof(uint64_t));
    if (map_get(chooser->seen, key)) {
        mem_free(key);
        mem_free(candidate.bits);
        return;
    }
    map_put(&chooser->seen, key, key);
    LIST_EACH (header, chooser->consumers[candidate.consumer].leading)
        candidate.cost +=
            has_bit(candidate.bits, (*header)->id) ? chooser->costs[(*header)->id] : 0;
    candidate.gain = gain_of(chooser, &candidate);
    if (candidate.gain > 0)
        *LIST_ADD(chooser->candidates) = candidate;
}

/* For each header: all that its includers in `folder` (NULL: anywhere) have in common. */
static void offer_intersections(struct chooser *chooser, const char *folder)
{
    size_t bytes = chooser->words * sizeof(uint64_t);
    struct candidate *common = mem_alloc(chooser->header_count * sizeof *common);
    for (size_t i = 0; i < chooser->count; i++) {
        if (folder && !text_equal(chooser->consumers[i].folder, folder))
            continue;
        LIST_EACH (header, chooser->consumers[i].leading) {
            struct candidate *candidate = &common[(*header)->id];
            if (!candidate->bits)
                *candidate =
                    (struct candidate){memcpy(mem_alloc(bytes), chooser->includes[i], bytes), i};
            for (size_t word = 0; word < chooser->words; word++)
                candidate->bits[word] &= chooser->includes[i][word];
        }
    }
    for (size_t id = 0; id < chooser->header_count; id++)
        if (common[id].bits)
            offer(chooser, common[id]);
    mem_free(common);
}

static struct candidate *best_candidate(struct chooser *chooser)
{
    for (;;) {
        struct candidate *best = NULL;
        LIST_EACH (candidate, chooser->candidates)
            if (candidate->gain > (best ? best->gain : 0))
                best = candidate;
        if (!best)
            return NULL;
        long long before = best->gain;
        best->gain = gain_of(chooser, best);
        if (best->gain == before)
            return best;
    }
}

static struct header_set take(struct chooser *chooser, const struct candidate *candidate)
{
    for (size_t i = 0; i < chooser->count; i++)
        if (candidate->cost > chooser->saved[i] &&
            is_subset(candidate->bits, chooser->includes[i], chooser->words))
            chooser->saved[i] = candidate->cost;
    struct header_set set = {.consumer = candidate->consumer, .cost = candidate->cost};
    LIST_EACH (header, chooser->consumers[candidate->consumer].leading)
        if (has_bit(candidate->bits, (*header)->id))
            *LIST_ADD(set.headers) = *header;
    return set;
}

static int costliest_first(const void *a, const void *b)
{
    const struct header_set *left = a, *right = b;
    return (left->cost < right->cost) - (left->cost > right->cost);
}

struct header_sets choose_sets(const struct consumer *consumers, size_t count,
                               const long long *costs, size_t header_count)
{
    struct chooser chooser = {
        .consumers = consumers,
        .count = count,
        .header_count = header_count,
        .words = header_count / WORD_BITS + 1,
        .costs = costs,
        .includes = mem_alloc(count * sizeof(uint64_t *)),
        .saved = mem_alloc(count * sizeof(long long)),
    };
    struct strings folders = {0};
    for (size_t i = 0; i < count; i++) {
        chooser.includes[i] = mem_alloc(chooser.words * sizeof(uint64_t));
        LIST_EACH (header, consumers[i].leading)
            chooser.includes[i][(*header)->id / WORD_BITS] |= UINT64_C(1)
                                                              << (*header)->id % WORD_BITS;
        strings_add_once(&folders, consumers[i].folder);
    }
    offer_intersections(&chooser, NULL);
    LIST_EACH (folder, folders)
        offer_intersections(&chooser, *folder);

    struct header_sets sets = {0};
    for (const struct candidate *best; (best = best_candidate(&chooser));)
        *LIST_ADD(sets) = take(&chooser, best);
    if (sets.count)
        qsort(sets.items, sets.count, sizeof *sets.items, costliest_first);
    return sets;
}
