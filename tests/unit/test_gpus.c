#include "suites.h"

#include "host/gpu/detect.h"

struct spelling {
    const char *typed;
    const char *read; /* NULL: refused */
};

static void check_spellings(enum vendor vendor, const struct spelling *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct strings names = {0};
        bool accepted = gpu_read_name(vendor, rows[i].typed, NULL, &names, &(struct diag){0});
        if (!text_equal(accepted ? strings_join(names, " ") : NULL, rows[i].read))
            fail_msg("'%s' was %s '%s'", rows[i].typed, accepted ? "read as" : "refused",
                     strings_join(names, " "));
    }
}

static void nvidia_spellings(void **state)
{
    static const struct spelling rows[] = {
        {"8.0", "sm_80"},
        {"10.0", "sm_100"},
        {"80", "sm_80"},
        {"120", "sm_120"},
        {"SM_80", "sm_80"},
        {"compute_80", "sm_80"},
        {"9.0a", "sm_90a"},
        {"90a", "sm_90a"},
        {"10.0f", "sm_100f"},
        {"8.6+PTX", "sm_86"},
        {"80-real", "sm_80"},
        {"8", "sm_80"},
        {"10", "sm_100"},
        {"12", "sm_120"},
        {"compute_cap", ""},
        {"Ampere", NULL},
        {"A100-SXM4-80GB", "sm_80"},
        {"h100", "sm_90"},
        {"RTX-4090", "sm_89"},
        {"Blackwell", NULL},
        {"8.0.1", NULL},
        {"sm_8", NULL},
        {"gfx90a", NULL},
    };
    (void)state;
    check_spellings(VENDOR_NVIDIA, rows, COUNT_OF(rows));
}

static void amd_spellings(void **state)
{
    static const struct spelling rows[] = {
        {"GFX90A", "gfx90a"},
        {"gfx90a:sramecc+:xnack-", "gfx90a:sramecc+:xnack-"},
        {"gfx000", ""},
        {"amdgcn-amd-amdhsa--gfx90a", "gfx90a"},
        {"gfx10-3-generic", "gfx10-3-generic"},
        {"gfx90a:fast", NULL},
        {"90a", NULL},
        {"MI250X", "gfx90a"},
        {"mi-300a", "gfx942"},
        {"A100", NULL},
    };
    (void)state;
    check_spellings(VENDOR_AMD, rows, COUNT_OF(rows));
}

static void the_kernels_topology(void **state)
{
    (void)state;
    const char *nodes = scratch_folder();
    put_file(nodes, "0/properties", "cpu_cores_count 64\ngfx_target_version 0\n");
    put_file(nodes, "1/properties", "simd_count 440\ngfx_target_version 90010\n");
    put_file(nodes, "2/properties", "gfx_target_version 90010\n");
    put_file(nodes, "3/properties", "gfx_target_version 110001\n");
    assert_string_equal(strings_join(gpu_read_kfd(nodes).words, " "), "gfx90a gfx90a gfx1101");
}

static void a_scheduler_gives_out_some_gpus(void **state)
{
    static const char *const rows[][2] = {
        {NULL, "sm_80 sm_90"},
        {"1", "sm_90"},
        {"2,0", "sm_90 sm_80"},
        {"GPU-bb", "sm_90"},
        {"gpu-AA11,1", "sm_80 sm_90"},
        {"", ""},
        {"-1", ""},
        {"NoDevFiles", ""},
        {"0,7,1", "sm_80"},
        {"GPU-ff", ""},
        {"MIG-12", "sm_80 sm_90"},
    };
    struct gpu_source machine = {STRINGS("8.0", "9.0", "9.0"),
                                 .uuids = STRINGS("GPU-aa11", "GPU-bb22", "GPU-cc33")};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(strings_join(gpu_names_chosen(VENDOR_NVIDIA, machine, rows[i][0]), " "),
                            rows[i][1]);
}

static void the_hardware_behind_a_name(void **state)
{
    (void)state;
    assert_string_equal(gpu_hardware("sm_90a"), "sm_90");
    assert_string_equal(gpu_hardware("sm_120f"), "sm_120");
    assert_string_equal(gpu_hardware("sm_90"), "sm_90");
    assert_string_equal(gpu_hardware("gfx90a:xnack+"), "gfx90a");
}

int test_gpus(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvidia_spellings),
        cmocka_unit_test(amd_spellings),
        cmocka_unit_test(the_kernels_topology),
        cmocka_unit_test(a_scheduler_gives_out_some_gpus),
        cmocka_unit_test(the_hardware_behind_a_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
