#include "suites.h"

#include "base/units.h"
#include "model/plan_file.h"
#include "os/resources.h"
#include "plan/plan.h"

static void the_tightest_cgroup_v2_counts(void **state)
{
    (void)state;
    const char *root = scratch_folder();
    put_file(root, "proc/meminfo", "MemTotal: 99999999 kB\nMemAvailable: 1048576 kB\n");
    assert_int_equal(resources_probe(root).memory, GIB);
    put_file(root, "proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    put_file(root, "sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    put_file(root, "sys/fs/cgroup/slurm/job_7/memory.max", "536870912\n");
    put_file(root, "sys/fs/cgroup/slurm/cpu.max", "50000 100000\n");
    assert_int_equal(resources_probe(root).memory, GIB / 2);
    assert_int_equal(resources_probe(root).cores, 1);
}

static void cgroup_v1_counts_too(void **state)
{
    (void)state;
    const char *root = scratch_folder();
    put_file(root, "proc/self/cgroup", "4:memory:/job\n3:cpu,cpuacct:/job\n");
    put_file(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put_file(root, "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "268435456\n");
    put_file(root, "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000\n");
    put_file(root, "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    assert_int_equal(resources_probe(root).memory, GIB / 4);
    assert_int_equal(resources_probe(root).cores, 1);
}

static void a_plan_for_another_machine(void **state)
{
    (void)state;
    struct host host = {
        .machine = "aarch64",
        .resources = {128, 32 * GIB},
        .cache = "/scratch",
        .cc = {"/apps/gcc/bin/gcc", "13.2.0"},
        .cxx = {"/apps/gcc/bin/g++", "13.2.0"},
        .gcc_libraries = "/apps/gcc/lib64",
        .cmake = {"cmake", "3.27"},
        .ninja = {"ninja", "1.11"},
        .python = {"python3", "3.11"},
        .present_gpus = {{STRINGS("9.0"), "nvidia-smi"}},
    };
    struct diag diag = {0};
    struct recipe recipe, empty = {0};
    struct config config;
    assert_true(recipe_combine(&recipe, &empty, &empty, &diag));
    assert_true(config_resolve(&config, &recipe, &host, &diag));
    const struct plan *plan = plan_make(&config, &diag);
    struct pairs cmake = plan_last_stage(plan)->cmake;
    assert_int_equal(plan->jobs, 38);
    assert_string_equal(pairs_get(cmake, "LLVM_TARGETS_TO_BUILD"), "AArch64;NVPTX");
    assert_string_equal(pairs_get(cmake, "LLVM_HOST_TRIPLE"), "aarch64-unknown-linux-gnu");
    assert_string_equal(pairs_get(cmake, "CMAKE_EXE_LINKER_FLAGS"), "-Wl,-rpath,/apps/gcc/lib64");

    const char *text = json_pretty(plan_to_json(plan));
    assert_string_equal(
        json_pretty(plan_to_json(plan_read(put_file(scratch_folder(), "plan.json", text), &diag))),
        text);
}

int test_machine(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_cgroup_v2_counts),
        cmocka_unit_test(cgroup_v1_counts_too),
        cmocka_unit_test(a_plan_for_another_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
