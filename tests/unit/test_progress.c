#include "suites.h"

#include "os/path.h"
#include "run/cost.h"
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
    progress_expect(&progress, scratch_folder(), text_copy(strings_join(lines, "")));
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
    struct progress progress = {0};
    progress_expect(&progress, folder, text_format("%s\n%s\n", small, large));
    progress_line(&progress, small);
    assert_true(progress_share(&progress) > 0.05 && progress_share(&progress) < 0.2);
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
        struct progress progress = {.thinlto_folder = thin};
        progress_expect(&progress, *folder,
                        text_format("%s%s", line(1, 2, slow),
                                    line(2, 2, "Linking CXX executable bin/clang-19")));
        progress_line(&progress, text_format("[1/2] %s", slow));
        double share = progress_share(&progress);
        assert_true(*folder == thin ? share < 0.1 : share > 0.9);
    }
}

int test_progress(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_quick_jobs_are_a_small_share),
        cmocka_unit_test(a_dry_run_that_leaves_lines_out_still_weighs_the_work),
        cmocka_unit_test(a_nested_build_is_counted_by_itself),
        cmocka_unit_test(a_batch_of_more_source_is_a_larger_share),
        cmocka_unit_test(a_batch_whose_source_is_still_to_be_generated_costs_as_an_empty_one),
        cmocka_unit_test(clangs_link_is_most_of_the_work_only_in_the_stage_with_thinlto),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
