#include "suites.h"

#include "engine/fan_out.h"

#include <stdatomic.h>
#include <unistd.h>

enum { PIECES = 7, PATIENCE_MS = 20000 };

static atomic_int *runs;

/* The first piece ends only after all the others, which one worker must then do alone. */
static bool wait_or_count(const void *context, size_t index, struct diag *diag)
{
    (void)context;
    (void)diag;
    for (int waited = 0; index == 0 && !runs[PIECES - 1]; waited++) {
        if (waited == PATIENCE_MS)
            return false;
        usleep(1000);
    }
    runs[index]++;
    return true;
}

static void a_long_piece_holds_up_no_other(void **state)
{
    (void)state;
    runs = mem_shared(PIECES * sizeof *runs);
    assert_true(fan_out(PIECES, 2, wait_or_count, NULL));
    for (size_t i = 0; i < PIECES; i++)
        assert_int_equal(runs[i], 1);
}

int test_fan_out(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_long_piece_holds_up_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
