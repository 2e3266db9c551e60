/* For libFuzzer: the readers of lit's output and of known failures, and all that uses them. */
#include "results/read.h"
#include "results/verdict.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = text_slice((const char *)data, size);
    struct diag diag = {0};
    struct results results = {0};
    struct policy policy = {.today = "2026-01-01", .baseline = &results};
    struct input input = input_from_memory("fuzz", bytes, size);
    known_read(&policy.known, &input, &diag);
    input = input_from_memory("fuzz", bytes, size);
    if (results_read(&results, &input, &diag)) {
        struct verdict verdict = judge(&results, &policy);
        if (verdict.word == VERDICT_PASS && (verdict.failed || !verdict.ran || results.gaps.count))
            abort();
        verdict_text(&verdict, true);
        verdict_markdown(&verdict);
        verdict_json(&verdict);
    }
    return 0;
}
