#include "steps/test/slice.h"

#include "base/digest.h"
#include "os/path.h"

#include "engine/journal.h"
#include "os/supervise.h"
#include "results/read.h"
#include "results/write.h"
#include "steps/source/sync.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SLICE_TESTS = 2500 };

static size_t slice_size(void)
{
    const char *chosen = getenv("LLBOOT_SLICE_TESTS");
    long size;
    return chosen && text_to_count(chosen, &size) && size ? (size_t)size : SLICE_TESTS;
}

/* Slices fit together only for one build and one total. gtest's shards follow the count of cores,
 * but more cores never give fewer of them, so the same total means the same shards. */
struct slices slices_of(const struct lit *lit, const char *filter)
{
    size_t count = filter ? MIN(1, lit->total) : (lit->total + slice_size() - 1) / slice_size();
    struct journal journal;
    journal_read(&journal, lit->plan->work, &(struct diag){0});
    const struct step *build =
        plan_step_of(lit->plan, STEP_BUILD, plan_last_stage(lit->plan)->name);
    const char *built = journal_history(&journal, build->id).last.result;
    struct strings inputs = STRINGS(
        text_format("%zu %zu %lld", lit->total, count, lit->run->timeout), built ? built : "",
        filter ? filter : "", sync_digest(lit->plan->work), lit->run->cuda_path);
    strings_add_all(&inputs, lit_variables(lit));
    const char *key = strings_join(inputs, "\n");
    return (struct slices){count, lit->total, filter,
                           text_format("%s/slices-%s", lit->folder, digest_short(key))};
}

size_t slice_tests(const struct slices *slices, size_t number)
{
    return (slices->tests + slices->count - number) / slices->count;
}

struct results slice_run(struct lit *lit, const struct slices *slices, size_t number)
{
    struct results slice = {0};
    /* In any other order than by name, lit's shards overlap and miss tests. */
    struct strings selection = slices->filter
                                   ? STRINGS(text_format("--filter=%s", slices->filter))
                                   : STRINGS(text_format("--num-shards=%zu", slices->count),
                                             text_format("--run-shard=%zu", number));
    size_t expected = slice_tests(slices, number),
           selected = lit_run(lit, text_format("slice-%zu", number), selection, expected, &slice);
    if (!slices->filter && !slice.gaps.count && selected != expected)
        results_add_gap(&slice, "slice %zu of %s has %zu tests, and should have %zu", number,
                        lit->run->component, selected, expected);
    return slice;
}

static const char *path_of(const struct slices *slices, size_t number)
{
    return text_format("%s/%zu.json", slices->folder, number);
}

void slice_keep(const struct slices *slices, size_t number, const struct results *slice)
{
    if (!slice->gaps.count && !supervise_stop_signal())
        results_write(path_of(slices, number), slice, &(struct diag){0});
}

bool slice_load(const struct slices *slices, size_t number, struct results *slice)
{
    const char *path = path_of(slices, number);
    *slice = (struct results){0};
    return path_exists(path) && results_read_file(slice, path, &(struct diag){0}) &&
           !slice->gaps.count;
}

void slice_add_to(struct results *results, const struct results *slice)
{
    LIST_EACH (test, slice->tests)
        *LIST_ADD(results->tests) = *test;
    strings_add_all(&results->gaps, slice->gaps);
}
