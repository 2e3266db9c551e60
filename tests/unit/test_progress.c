#include "suites.h"

#include "run/progress.h"

static const char *const quick = "Linking CXX static library lib/libA.a",
                         *const slow = "Building CXX object lib/A/Unity/unity_0_cxx.cxx.o";

static const char *line(int done, int total, const char *what)
{
    return text_format("[%d/%d] %s\n", done, total, what);
}

static struct progress expecting(struct strings lines)
{
    struct progress progress = {0};
    progress_expect(&progress, text_copy(strings_join(lines, "")));
    return progress;
}

static void many_quick_jobs_are_a_small_share(void **state)
{
    (void)state;
    struct progress progress =
        expecting(STRINGS(line(1, 3, quick), line(2, 3, quick), line(3, 3, slow)));
    progress_line(&progress, line(2, 3, quick));
    assert_true(progress_share(&progress) > 0 && progress_share(&progress) < 0.1);
}

/* Ninja prints only the last of the jobs that end while a nested build has the console. */
static void a_dry_run_that_leaves_lines_out_still_weighs_the_work(void **state)
{
    (void)state;
    struct progress progress =
        expecting(STRINGS(line(1, 4, quick), line(2, 4, quick), line(4, 4, slow)));
    progress_line(&progress, line(1, 4, quick));
    progress_line(&progress, line(2, 4, quick));
    assert_true(progress_share(&progress) > 0 && progress_share(&progress) < 0.1);
}

static void a_nested_build_is_counted_by_itself(void **state)
{
    (void)state;
    struct progress progress =
        expecting(STRINGS(line(1, 3, quick), line(2, 3, quick), line(3, 3, slow)));
    progress_line(&progress, line(2, 3, quick));
    progress_line(&progress, line(1, 2, quick));
    assert_float_equal(progress_share(&progress), 0.5, 0.001);
}

int test_progress(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_quick_jobs_are_a_small_share),
        cmocka_unit_test(a_dry_run_that_leaves_lines_out_still_weighs_the_work),
        cmocka_unit_test(a_nested_build_is_counted_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
