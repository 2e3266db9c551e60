#include "suites.h"

#include "base/units.h"
#include "launcher/blame.h"
#include "launcher/depfile.h"
#include "launcher/groups.h"
#include "launcher/launch.h"
#include "os/stored.h"
#include "steps/compare/objects.h"

#include <signal.h>

static void dependency_files_keep_odd_names(void **state)
{
    (void)state;
    const char *text = "a\\ b.o: /x/a\\ b.cpp \\\n /x/c\\#.h /x/$$d.h\n\n/x/phony.h:\n";
    struct strings paths = depfile_parse(text);
    assert_string_equal(strings_join(paths, "|"), "/x/a b.cpp|/x/c#.h|/x/$d.h");
    strings_add(&paths, "/x/c#.h");
    assert_string_equal(depfile_text("a b.o", paths),
                        "a\\ b.o: \\\n /x/a\\ b.cpp \\\n /x/c\\#.h \\\n /x/$$d.h\n");
}

static void errors_are_traced_to_members(void **state)
{
    static const char *const rows[][2] = {
        {"In file included from p.cpp:3:\n/b.cpp:1:1: error: redefinition\n"
         "In file included from p.cpp:1:\n/a.cpp:1:1: note: previous\n",
         "/b.cpp"},
        {"In file included from /i.h:2,\n                 from /c.cpp:1,\n                 from "
         "p.cpp:5:\n"
         "/j.h:1:1: error: ambiguous\n",
         "/c.cpp"},
        {"In file included from /a.cpp:1:\n/t.h: In instantiation of 'f':\n/b.cpp:9:1:   required "
         "from here\n"
         "/t.h:1:1: error: no match\n",
         "/b.cpp"},
        {"In file included from /a.cpp:1:\n/t.h:1:1: error: no match\n"
         "/c.cpp:9:1: note: in instantiation of 'f' requested here\n",
         "/c.cpp"},
        {"\033[01m\033[K/c.cpp:1:1:\033[m\033[K \033[01;31m\033[Kerror: \033[m\033[Kx\n/a.cpp:2:1: "
         "error: y\n",
         "/a.cpp /c.cpp"},
        {"/tmp/x.s:9: Error: symbol is already defined\n", ""},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(
            strings_join(blame_members(rows[i][0], STRINGS("/a.cpp", "/b.cpp", "/c.cpp")), " "),
            rows[i][1]);
}

static void only_rejected_source_is_learned_from(void **state)
{
    static const struct {
        struct outcome outcome;
        enum failure want;
    } rows[] = {
        {{.status = 1, .output = "a.cpp:1:1: error: x"}, FAILURE_SOURCE},
        {{.status = 1, .output = "g++: fatal error: Killed signal terminated program cc1plus"},
         FAILURE_MEMORY},
        {{.status = 137, .signal = SIGKILL, .output = ""}, FAILURE_MEMORY},
        {{.status = 1,
          .output = "a.cpp:9:1: fatal error: error writing to a.s: No space left on device"},
         FAILURE_MACHINE},
        {{.status = 143, .signal = SIGTERM, .output = ""}, FAILURE_MACHINE},
        {{.status = 127, .output = "llboot: error: cannot run g++"}, FAILURE_MACHINE},
        {{.status = 4, .output = "a.cpp:1:1: internal compiler error: Segmentation fault"},
         FAILURE_CRASH},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (failure_of(&rows[i].outcome) != rows[i].want)
            fail_msg("wrong kind of failure for '%s'", rows[i].outcome.output);
}

static void the_nearest_versions_table_is_the_first_guess(void **state)
{
    (void)state;
    struct strings members =
        STRINGS("/llvm/clang/lib/AST/Comment.cpp", "/llvm/clang/lib/AST/CommentSema.cpp",
                "/llvm/clang/lib/AST/New.cpp");
    struct strings versions = STRINGS("14.0.6", "19.1.7", "99.1.0");
    LIST_EACH (version, versions) {
        struct launcher_settings settings = {
            .work = "/nowhere", .source = "/llvm", .llvm = *version};
        struct groups groups = groups_guess(&settings, members, false);
        assert_int_equal(groups.count, 2);
        assert_string_equal(strings_join(groups.items[1], " "), members.items[1]);
    }
}

static void a_newer_table_adds_to_the_older_one(void **state)
{
    (void)state;
    /* The first is only in 19's table, and the second only in 21's. */
    struct strings members =
        STRINGS("/llvm/mlir/lib/Analysis/DataFlow/LivenessAnalysis.cpp",
                "/llvm/llvm/utils/TableGen/OptionRSTEmitter.cpp", "/llvm/llvm/New.cpp");
    struct launcher_settings settings = {.work = "/nowhere", .source = "/llvm", .llvm = "21.1.8"};
    assert_int_equal(groups_guess(&settings, members, false).count, 3);
    settings.llvm = "19.1.7";
    assert_int_equal(groups_guess(&settings, members, false).count, 2);
}

static void the_sample_takes_from_every_library_first(void **state)
{
    (void)state;
    struct strings objects = STRINGS("Small.dir/a.o", "Tiny.dir/a.o");
    for (int i = 0; i < 100; i++)
        strings_add(&objects, text_format("Large.dir/%d.o", i));
    struct strings sample = objects_sample(objects, 3);
    assert_int_equal(sample.count, 3);
    assert_true(strings_have(sample, "Small.dir/a.o") && strings_have(sample, "Tiny.dir/a.o"));
    assert_int_equal(objects_sample(objects, 1000).count, objects.count);
}

static void a_sample_of_batches_is_as_large_as_its_files_allow(void **state)
{
    (void)state;
    const char *folder = scratch_folder();
    struct diag diag = {0};
    struct strings objects = {0};
    json_object *record = stored_new("compile"), *parts = json_put_array(record, "parts");
    json_put_strings(record, "argv", STRINGS("cc"));
    json_put_strings(json_append_object(parts), "members", STRINGS("a.cpp", "b.cpp"));
    json_put_strings(json_append_object(parts), "members", STRINGS("c.cpp"));
    for (int i = 0; i < 4; i++) {
        strings_add(&objects, text_format("%s/%d.o", folder, i));
        assert_true(stored_write(text_format("%s/%d.o.llboot", folder, i), record, &diag));
    }
    assert_int_equal(objects_holding(objects, 6).count, 2);
    assert_int_equal(objects_holding(objects, 7).count, 3);
    assert_int_equal(objects_holding(objects, 100).count, 4);
}

static void only_a_compile_like_the_measured_ones_expects_less_memory(void **state)
{
    static const struct {
        const char *llvm, *flags, *files;
        long long mebibytes;
    } rows[] = {
        {"19.1.7", MARKER_PCH, "/s/flang/lib/Semantics/scope.cpp", 2304},
        {"19.1.7", MARKER_PCH " -g0 -fprofile-instr-use=p", "/s/flang/lib/Semantics/scope.cpp",
         2304},
        {"19.1.7", MARKER_PCH, "/s/flang/lib/Semantics/resolve-names.cpp", 2816},
        {"19.1.7", MARKER_PCH, "/s/flang/unittests/Evaluate/folding.cpp", 3072},
        {"19.1.7", "-O3", "/s/flang/lib/Semantics/scope.cpp", 5120},
        {"19.1.7", MARKER_PCH " -g", "/s/flang/lib/Semantics/scope.cpp", 5120},
        {"19.1.7", MARKER_PCH " -fsanitize=address", "/s/flang/lib/Semantics/scope.cpp", 5120},
        {"19.1.7", MARKER_PCH " -fprofile-generate=d", "/s/flang/lib/Semantics/scope.cpp", 5120},
        {NULL, MARKER_PCH, "/s/flang/lib/Semantics/scope.cpp", 5120},
        {"20.1.8", MARKER_PCH, "/s/flang/lib/Semantics/scope.cpp", 5120},
        {"19.1.7", MARKER_PCH, "/s/flang/lib/Semantics/scope.cpp /s/flang/lib/Semantics/type.cpp",
         5120},
    };
    (void)state;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct launch launch = {.settings = {.source = "/s", .llvm = rows[i].llvm},
                                .invocation = invocation_parse(shell_split(
                                    text_format("c++ %s -o a.o -c a.cpp", rows[i].flags)))};
        long long bytes = launch_expected_peak(&launch, shell_split(rows[i].files));
        assert_int_equal((bytes + MIB / 2) / MIB, rows[i].mebibytes);
    }
}

/* Its measured peak was 2,185 MiB. */
static void gcc_expects_more_for_a_file_that_makes_much_code(void **state)
{
    (void)state;
    struct launch launch = {.settings = {.source = "/s"}, .stage.by_gcc = true};
    assert_in_range(launch_expected_peak(
                        &launch, STRINGS("/s/llvm/lib/Transforms/Vectorize/SLPVectorizer.cpp")) /
                        MIB,
                    2185, 3072);
}

int test_compile(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dependency_files_keep_odd_names),
        cmocka_unit_test(errors_are_traced_to_members),
        cmocka_unit_test(only_rejected_source_is_learned_from),
        cmocka_unit_test(the_nearest_versions_table_is_the_first_guess),
        cmocka_unit_test(a_newer_table_adds_to_the_older_one),
        cmocka_unit_test(the_sample_takes_from_every_library_first),
        cmocka_unit_test(a_sample_of_batches_is_as_large_as_its_files_allow),
        cmocka_unit_test(only_a_compile_like_the_measured_ones_expects_less_memory),
        cmocka_unit_test(gcc_expects_more_for_a_file_that_makes_much_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
