#include "suites.h"

#include "os/file.h"
#include "os/path.h"
#include "steps/install/drivers.h"

/* Where bin/ptxas points in an install of these components, or NULL. */
static const char *ptxas_of(struct strings components, const char *cuda)
{
    const char *root = scratch_folder();
    struct plan plan = {"19.1.7", .components = components, .installation.cuda_path = cuda};
    assert_true(drivers_set_up(root, &plan, &(struct diag){0}));
    return file_link_target(path_join(root, "bin/ptxas"));
}

static void flang_is_led_to_the_named_cuda(void **state)
{
    (void)state;
    assert_string_equal(ptxas_of(STRINGS("clang", "flang"), "/opt/my cuda"),
                        "/opt/my cuda/bin/ptxas");
    assert_null(ptxas_of(STRINGS("clang", "flang"), NULL));
    assert_null(ptxas_of(STRINGS("clang"), "/opt/my cuda"));
}

static void flang_gets_only_the_flags_that_its_version_knows(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"18.1.8", "-Wl,-rpath,<CFGDIR>/../lib,-rpath,<CFGDIR>/../lib/t\n"},
        {"19.1.7", "-frtlib-add-rpath\n--gcc-install-dir=/my\\ gcc\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *root = scratch_folder();
        struct plan plan = {rows[i][0], .triple = "t",
                            .components = STRINGS("clang", "flang", "openmp"),
                            .installation = {.gcc_folder = "/my gcc", .cuda_path = "/cuda"}};
        assert_true(drivers_set_up(root, &plan, &(struct diag){0}));
        assert_string_equal(
            file_read(path_join(root, "bin/flang.cfg"), NULL),
            text_format("# Written by llboot, format 1.\n%s@../share/llboot/site/flang.cfg\n",
                        rows[i][1]));
    }
}

int test_drivers(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flang_is_led_to_the_named_cuda),
        cmocka_unit_test(flang_gets_only_the_flags_that_its_version_knows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
