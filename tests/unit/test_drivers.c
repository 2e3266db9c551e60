#include "suites.h"

#include "install/drivers.h"
#include "os/file.h"
#include "os/path.h"

/* Where bin/ptxas points in an install of these components, or NULL. */
static const char *ptxas_of(struct strings components, const char *cuda)
{
    const char *root = scratch_folder();
    json_object *plan = json_new(), *with = json_new();
    json_put_text(plan, "llvm_version", "19.1.7");
    json_put_strings(plan, "components", components);
    json_put_text(with, "cuda_path", cuda);
    assert_true(drivers_set_up(root, plan, with, &(struct diag){0}));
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

int test_drivers(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flang_is_led_to_the_named_cuda),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
