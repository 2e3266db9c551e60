#include "steps/test/slice.h"

#include "os/file.h"
#include "os/path.h"
#include "os/supervise.h"
#include "results/read.h"
#include "results/write.h"
#include "steps/test/suite.h"

#include <stdlib.h>

enum { SLICE_TESTS = 2500 };

static size_t slice_size(void)
{
    const char *chosen = getenv("LLBOOT_SLICE_TESTS");
    long size;
    return chosen && text_to_count(chosen, &size) && size ? (size_t)size : SLICE_TESTS;
}

/* Slices fit together only for one build and one total. gtest's shards follow the count of cores,
 * but more cores never give fewer of them, so the same total means the same shards. */
struct slices slices_of(const struct lit *lit)
{
    size_t count = (lit->total + slice_size() - 1) / slice_size();
    return (struct slices){
        count, lit->total,
        text_format("%s/slices-%s-%zu-%zu", lit->folder, suite_key(lit), lit->total, count)};
}

size_t slice_tests(const struct slices *slices, size_t number)
{
    return (slices->tests + slices->count - number) / slices->count;
}

struct results slice_run(struct lit *lit, const struct slices *slices, size_t number)
{
    struct results slice = {0};
    struct lit_request request = {text_format("slice-%zu", number),
                                  STRINGS(text_format("--num-shards=%zu", slices->count),
                                          text_format("--run-shard=%zu", number)),
                                  .kept = text_format("%s/%zu.jsonl", slices->folder, number)};
    folder_make(slices->folder, &(struct diag){0});
    size_t expected = slice_tests(slices, number), selected = lit_run(lit, request, &slice);
    if (!slice.gaps.count && selected != expected)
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
