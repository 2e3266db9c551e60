"""The early stages leave out files that they never run, and build them if they must."""
import collections
import subprocess

from support import Mini, TestCase, edit, llboot_json, output_of, scratch_folder, write

LEFT_OUT = "namespace llvm { char first, second; volatile int level = 3; int remark() { return 7; } }\n"
KEPT = """#include <cstdio>
#include <cstring>
namespace llvm { extern char first, second; extern volatile int level; int remark(); }
extern "C" int look_at(int argc, char **argv)
{
    char *volatile first = &llvm::first, *volatile second = &llvm::second;
    bool right = first && first != second;
    for (int i = 1; i < argc; i++) {
        right &= strcmp(argv[i], "-DCALLS") || llvm::remark() == 7;
        right &= strcmp(argv[i], "-DREADS") || llvm::level == 3;
        if (!strcmp(argv[i], "--crash"))
            *(volatile char *)8 = 0;
    }
    if (argc > 6 && !strcmp(argv[argc - 6], "-MF") && strstr(argv[0], "stage2/")) {
        FILE *log = fopen("compiled.txt", "a");
        fprintf(log, "%s\\n", argv[argc - 1]);
        fclose(log);
    }
    return right;
}
"""


class Pruning(TestCase):
    def mini(self, *flags):
        mini = Mini(scratch_folder(), "--pch", "off", *flags)
        write(mini.source / "llvm/lib/Remarks/Remark.cpp", LEFT_OUT)
        write(mini.source / "llvm/lib/Support/Look.cpp", KEPT)
        edit(mini.source / "llvm/tools/driver.c", "    if (argc == 2",
             "    int look_at(int, char **);\n    if (!look_at(argc, argv))\n        return 9;\n    if (argc == 2")
        edit(mini.source / "llvm/CMakeLists.txt", "add_library(Core STATIC ${core})", """add_library(Core STATIC ${core})
target_sources(Support PRIVATE lib/Remarks/Remark.cpp)
set_source_files_properties(tools/driver.c PROPERTIES COMPILE_OPTIONS "${LATE_FLAG}" OBJECT_DEPENDS "${CMAKE_BINARY_DIR}/libCore.a")
if(PROBED_FLAG)
  include(CheckCCompilerFlag)
  check_c_compiler_flag(${PROBED_FLAG} TAKES_FLAG)
endif()""")
        return mini

    def has_remark(self, program):
        return " T _ZN4llvm6remarkEv" in output_of("nm", program).replace(" t ", " T ")

    def test_a_part_that_is_needed_late_is_built_and_no_object_is_made_twice(self):
        mini = self.mini("--cmake", "LATE_FLAG=-DCALLS")
        said = mini.build().stderr
        self.assertIn("stage3.build failed because", said)
        self.assertIn("stage2.build, again because it needs a part that it had left out", said)
        self.assertEqual([self.has_remark(mini.work / f"stage{stage}/bin/clang") for stage in (1, 3)], [False, True])
        self.assertIn("needed _ZN4llvm6remarkEv", (mini.work / "stage2/bin/llboot-missed.txt").read_text())
        compiled = collections.Counter((mini.work / "stage3/compiled.txt").read_text().split())
        self.assertEqual({count for name, count in compiled.items() if name.endswith(("Add.cpp", "Wide.cpp", "driver.c"))}, {1})
        self.assertEqual(mini.manifest()["compare"]["different"], [])
        self.assertEqual(mini.steps_run(), [])

        # The clang that stands in front must not hide a change of the whole one.
        before = mini.objects(3)
        edit(mini.source / "llvm/lib/Remarks/Remark.cpp", "level = 3", "level = 4")
        mini.build()
        self.assertEqual(mini.rebuilt(3, before), sorted(before))

        self.assertEqual(subprocess.run([mini.work / "stage1/bin/clang", "--crash"]).returncode, -11)
        self.assertEqual(mini.steps_run(), [])

    def test_cmake_gets_the_answer_of_a_whole_compiler_and_the_store_keeps_that_one(self):
        flags = "--stages", "2", "--store", self.folder / "store", "--until", "stage2.configure"
        self.mini(*flags).build()
        for rebuilt in ["stage1.build"], []:
            mini = self.mini(*flags, "--cmake", "PROBED_FLAG=-DREADS")
            self.assertEqual([step for step in mini.steps_run() if step.endswith(".build")], rebuilt)
            self.assertIn("TAKES_FLAG:INTERNAL=1", (mini.work / "stage2/CMakeCache.txt").read_text())

    def test_a_symbol_that_has_no_stand_in_is_built_too(self):
        mini = self.mini("--stages", "2", "--until", "stage1.build")
        edit(mini.source / "llvm/lib/Remarks/Remark.cpp", "namespace", "int global = 1;\nnamespace")
        edit(mini.source / "llvm/lib/Support/Look.cpp", "bool right = ", "extern int global;\n    bool right = global && ")
        mini.build()
        self.assertTrue(self.has_remark(mini.work / "stage1/bin/clang"))

    def test_a_later_version_keeps_what_it_runs(self):
        for major, is_built in (22, False), (23, True):
            mini = self.mini("--stages", "2", "--until", "stage1.build")
            write(mini.source / "llvm/lib/CodeGen/GlobalMerge.cpp", "int merged;\n")
            edit(mini.source / "llvm/CMakeLists.txt", "lib/Remarks/Remark.cpp", "lib/Remarks/Remark.cpp lib/CodeGen/GlobalMerge.cpp")
            mini.set_major(major)
            mini.build()
            self.assertEqual(" merged" in output_of("nm", mini.work / "stage1/libSupport.a"), is_built)

    def test_a_stage_that_the_table_was_not_made_for_is_whole(self):
        def pruned(*flags):
            return [stage["pruned"] for stage in llboot_json("plan", "--cuda", "none", "--amdgpu", "none", *flags)["stages"]]

        self.assertEqual(pruned(), [True, True, False])
        self.assertEqual(pruned("--cmake", "stage2.LLVM_ENABLE_LTO=Thin"), [True, False, False])
        for flags in ["--llvm", "19"], ["--batch", "none"], ["--optimize", "thinlto"]:
            self.assertNotIn(True, pruned(*flags))
