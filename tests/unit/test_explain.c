#include "suites.h"

#include "engine/explain.h"

#include <string.h>

/* Lines as the programs print them, and a phrase of the explanation that each must get. */
static const char *const messages[][2] = {
    {"g++: fatal error: Killed signal terminated program cc1plus", "out of memory"},
    {"clang++: error: unable to execute command: Killed", "out of memory"},
    {"collect2: fatal error: ld terminated with signal 9 [Killed]", "out of memory"},
    {"slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch", "scheduler"},
    {"a.cpp:9:1: fatal error: error writing to /tmp/cc.s: No space left on device", "disk is full"},
    {"ninja: error: WriteFile(a.rsp): Unable to write to the file. Disk quota exceeded", "quota"},
    {"a.cpp:1:1: internal compiler error: Segmentation fault", "crashes/"},
    {"flang: error: unknown argument: '-fno-math-errno'", "flags for GCC"},
    {"/usr/bin/ld: cannot find -lstdc++: No such file or directory", "no C++ library"},
    {"a.cpp:1:10: fatal error: 'iostream' file not found", "no C++ library"},
    {"GCC_INSTALL_PREFIX is deprecated and will be removed.", "refuses GCC_INSTALL_PREFIX"},
    {"llvm-min-tblgen: libstdc++.so.6: version `GLIBCXX_3.4.32' not found", "older libstdc++"},
    {"cmTC_1: /lib64/libc.so.6: version `GLIBC_2.34' not found", "older C library"},
    {"llvm-tblgen: error while loading shared libraries: libc++.so.1: cannot open", "run path"},
    {"a.out: error while loading shared libraries: libomp.so: cannot open", "run path"},
    {"a.out: error while loading shared libraries: libomptarget.so.19.1: cannot open", "run path"},
    {"ld.lld: error: crti.o:(.debug_info) is compressed with ELFCOMPRESS_ZLIB, but lld is not "
     "built with zlib support",
     "compressed debug sections"},
    {"Please use architecture with 4 or 8 byte pointers.", "libunwind"},
    {"FAILED: offload-tblgen.dir/A.o\nA.h:1:10: fatal error: 'cstdint' file not found", "libc++'s"},
    {"/usr/bin/ld: cannot find -lxml2", "libxml2"},
    {"clang: error: -Wl,-rpath=/a: 'linker' input unused [-Werror,-Wunused-command-line-argument]",
     "wrapper"},
    {"clang: error: no library 'libomptarget-nvptx-sm_90.bc' found", "no OpenMP device runtime"},
    {"Unknown GPU architecture 'sm_120'", "no device runtime"},
    {"omptarget error: No images found compatible with the installed hardware.", "CUDA 13"},
    {"Setting a timeout per test not supported. lit requires the Python psutil module", "psutil"},
};

static void each_known_message_has_its_cause_and_a_remedy(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        struct diag diag = {0};
        explain_cause(text_format("[1/2] Building\n%s\nninja: build stopped\n", messages[i][0]),
                      &diag);
        if (diag.messages.count != 1 || !diag.messages.items[0].remedy ||
            !strstr(diag.messages.items[0].what, messages[i][1]))
            fail_msg("not explained with '%s': %s", messages[i][1], messages[i][0]);
    }
}

static void an_ordinary_error_gets_no_cause_and_no_retry(void **state)
{
    (void)state;
    const char *log = "a.cpp:1:10: fatal error: 'cstdint' file not found\n";
    struct diag diag = {0};
    explain_cause(log, &diag);
    assert_int_equal(diag.messages.count, 0);
    assert_null(explain_race(log));
}

int test_explain(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_known_message_has_its_cause_and_a_remedy),
        cmocka_unit_test(an_ordinary_error_gets_no_cause_and_no_retry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
