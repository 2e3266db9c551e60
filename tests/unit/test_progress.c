#include "suites.h"

#include "launcher/cost.h"
#include "os/path.h"
#include "report/meter.h"

static const char *const quick = "Linking CXX static library lib/libA.a",
                         *const slow = "Building CXX object lib/A/Unity/unity_0_cxx.cxx.o";

static const char *line(int done, int total, const char *what)
{
    return text_format("[%d/%d] %s\n", done, total, what);
}

static struct meter expecting_in(struct costed_stage stage, struct strings lines)
{
    struct meter meter = {stage};
    LIST_EACH (expected, lines)
        meter_expect(&meter, text_trim(*expected));
    return meter;
}

static struct meter expecting(struct strings lines)
{
    return expecting_in((struct costed_stage){scratch_folder()}, lines);
}

static void many_quick_jobs_are_a_small_share(void **state)
{
    (void)state;
    struct meter meter = expecting(STRINGS(line(1, 3, quick), line(2, 3, quick), line(3, 3, slow)));
    meter_read(&meter, line(1, 3, quick));
    meter_read(&meter, line(2, 3, quick));
    assert_true(meter_share(&meter) > 0 && meter_share(&meter) < 0.1);
}

/* Ninja prints only the last of the jobs that end while a nested build has the console. */
static void a_dry_run_that_leaves_lines_out_still_weighs_the_work(void **state)
{
    (void)state;
    struct meter meter = expecting(STRINGS(line(1, 4, quick), line(2, 4, quick), line(4, 4, slow)));
    meter_read(&meter, line(1, 4, quick));
    meter_read(&meter, line(2, 4, quick));
    assert_true(meter_share(&meter) > 0 && meter_share(&meter) < 0.1);
}

static void commands_that_ninja_drops_are_not_waited_for(void **state)
{
    (void)state;
    struct meter meter = expecting(STRINGS(line(1, 3, slow), line(2, 3, slow), line(3, 3, slow)));
    meter_read(&meter, text_trim(line(1, 2, slow)));
    assert_float_equal(meter_share(&meter), 0.5, 0.001);
}

static void the_runtimes_are_a_share_of_the_stage(void **state)
{
    (void)state;
    const char *nested = "Performing build step for 'runtimes'";
    struct costed_stage stage = {scratch_folder(), .runtimes = STRINGS("compiler-rt", "openmp")};
    struct meter meter =
        expecting_in(stage, STRINGS(line(1, 6, slow), line(2, 6, slow), line(2, 6, nested),
                                    line(4, 6, slow), line(5, 6, slow), line(6, 6, slow)));
    double one = cost_of_line(stage, text_trim(line(1, 6, slow))), all = meter.cost_total,
           runtimes = all - 5 * one;
    assert_true(runtimes > 10 * one);
    meter_read(&meter, text_trim(line(1, 6, slow)));
    meter_read(&meter, text_trim(line(2, 6, slow)));
    meter_note_cpu(&meter, 0, 0, 1);
    meter_read(&meter, text_trim(line(2, 6, nested)));
    assert_float_equal(meter_share(&meter), 2 * one / all, 0.001);
    meter_note_cpu(&meter, 0, runtimes / 2 * meter.seconds_per_cost, 2);
    for (int done = 1; done <= 4; done++)
        meter_read(&meter, line(done, 4, quick));
    assert_float_equal(meter_share(&meter), (2 * one + runtimes / 2) / all, 0.001);
    meter_read(&meter, text_trim(line(5, 6, slow)));
    meter_note_cpu(&meter, 0, 0, 3);
    assert_in_range(1000 * meter_share(&meter), 1000 * (all - 1.5 * one) / all,
                    1000 * (all - 0.25 * one) / all);
    assert_int_equal(meter.total, 6);
}

/* 640 commands of a minute each, on 64 cores. */
static void the_time_left_counts_the_commands_that_still_run(void **state)
{
    (void)state;
    struct strings lines = {0};
    for (int i = 1; i <= 640; i++)
        strings_add(&lines,
                    text_trim(line(
                        i, 640, "Building CXX object tools/flang/lib/A/Unity/unity_0_cxx.cxx.o")));
    struct meter meter = expecting(lines);
    for (int second = 1; second < 600; second++) {
        int finished = second / 60 * 64;
        while (meter.done < finished)
            meter_read(&meter, lines.items[meter.done]);
        meter_note_cpu(&meter, finished * 60, second % 60 * 64, second);
        if (second >= 60 && second <= 540)
            assert_in_range(meter_seconds_left(&meter, second), 0.9 * (600 - second),
                            1.1 * (600 - second));
    }
}

static void a_step_with_no_dry_run_may_count_twice(void **state)
{
    (void)state;
    struct meter meter = {0};
    meter_read(&meter, "[3/3]");
    meter_read(&meter, "[1/2]");
    assert_float_equal(meter_share(&meter), 0.5, 0.001);
}

/* Returns the line that Ninja prints for it. */
static const char *batch_of_size(const char *folder, int number, int bytes)
{
    const char *unity = text_format("lib/A/Unity/unity_%d_cxx.cxx", number),
               *source =
                   put_file(folder, text_format("%d.cpp", number), text_format("%*s", bytes, ""));
    put_file(folder, unity, text_format("#include \"%s\"\n", source));
    return text_format("[%d/2] Building CXX object %s.o", number, unity);
}

static void a_batch_of_more_source_is_a_larger_share(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *small = batch_of_size(folder, 1, 20000),
               *large = batch_of_size(folder, 2, 2000000);
    struct meter meter = expecting_in((struct costed_stage){folder}, STRINGS(small, large));
    meter_read(&meter, small);
    assert_true(meter_share(&meter) > 0.05 && meter_share(&meter) < 0.2);
}

static void a_batch_whose_source_is_still_to_be_generated_costs_as_an_empty_one(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *empty = batch_of_size(folder, 1, 0),
               *missing = batch_of_size(folder, 2, 0);
    put_file(folder, "lib/A/Unity/unity_2_cxx.cxx", "#include \"generated.cpp\"\n");
    struct costed_stage stage = {.folder = folder};
    assert_true(cost_of_line(stage, empty) > 0);
    assert_true(cost_of_line(stage, missing) == cost_of_line(stage, empty));
}

static void clangs_link_is_most_of_the_work_only_in_the_stage_with_thinlto(void **state)
{
    (void)state;
    const char *thin = scratch_folder(), *plain = path_join(thin, "other");
    struct strings folders = STRINGS(thin, plain);
    LIST_EACH (folder, folders) {
        struct meter meter = expecting_in(
            (struct costed_stage){*folder, *folder == thin},
            STRINGS(line(1, 2, slow), line(2, 2, "Linking CXX executable bin/clang-19")));
        meter_read(&meter, text_format("[1/2] %s", slow));
        double share = meter_share(&meter);
        assert_true(*folder == thin ? share < 0.1 : share > 0.75);
    }
}

int test_progress(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_quick_jobs_are_a_small_share),
        cmocka_unit_test(a_dry_run_that_leaves_lines_out_still_weighs_the_work),
        cmocka_unit_test(commands_that_ninja_drops_are_not_waited_for),
        cmocka_unit_test(the_runtimes_are_a_share_of_the_stage),
        cmocka_unit_test(the_time_left_counts_the_commands_that_still_run),
        cmocka_unit_test(a_step_with_no_dry_run_may_count_twice),
        cmocka_unit_test(a_batch_of_more_source_is_a_larger_share),
        cmocka_unit_test(a_batch_whose_source_is_still_to_be_generated_costs_as_an_empty_one),
        cmocka_unit_test(clangs_link_is_most_of_the_work_only_in_the_stage_with_thinlto),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
