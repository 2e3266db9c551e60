#include "suites.h"

#include "os/process.h"
#include "steps/test/site.h"

/* Stands in for what lit hands a site's settings, and prints what they leave behind. */
static const char *const reader =
    "import sys, types\n"
    "config = types.SimpleNamespace(substitutions=[])\n"
    "lit_config = types.SimpleNamespace(params={})\n"
    "lit = types.SimpleNamespace(llvm=types.SimpleNamespace(initialize=lambda *_: None))\n"
    "exec(open(sys.argv[1]).read())\n"
    "print(*lit_config.params.values(), *(new for _, new in config.substitutions))\n";

static const char *amended_twice(const char *component, const char *name)
{
    const char *folder = scratch_folder(),
               *site = put_file(folder, name, "lit.llvm.initialize(lit_config, config)\n");
    struct test_run run = {component, folder};
    for (int i = 0; i < 2; i++) {
        run.driver_config = i ? "/my \"work\"/clang.cfg" : "/old/clang.cfg";
        assert_true(site_amend(&run, "19.1.7", &(struct diag){0}));
    }
    return process_ask(STRINGS("python3", "-c", reader, site));
}

static void the_sanitizers_tests_get_the_pinned_gcc(void **state)
{
    (void)state;
    assert_string_equal(amended_twice("compiler-rt", "compiler-rt/test/lit.common.configured"),
                        "'--config=/my \"work\"/clang.cfg'");
}

static void a_flang_test_that_names_a_gcc_gets_that_one(void **state)
{
    (void)state;
    assert_string_equal(amended_twice("flang", "tools/flang/test/lit.site.cfg.py"),
                        "--no-default-config --gcc-toolchain=");
}

int test_site(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sanitizers_tests_get_the_pinned_gcc),
        cmocka_unit_test(a_flang_test_that_names_a_gcc_gets_that_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
