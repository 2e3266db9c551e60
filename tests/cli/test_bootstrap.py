"""Three stages of the miniature project, with the real CMake, Ninja, GCC and clang."""
import json
import shutil
from pathlib import Path

from support import MINI_ANSWER, Mini, TestCase, edit, llboot, llboot_json, output_of, scratch_folder, script, write


def members(record):
    return sorted([Path(member).name for member in part["members"]] for part in record["parts"])


class FinishedBuild(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.mini = Mini(scratch_folder() / "a földer")
        cls.result = cls.mini.build("--compare", "all")

    def test_every_stage_means_the_same(self):
        self.assertEqual([self.mini.answer(stage) for stage in (1, 2, 3)], [MINI_ANSWER] * 3)

    def test_a_clash_is_healed_once_and_remembered(self):
        first, second = (self.mini.record(stage, "Support.dir/Unity/*cxx") for stage in (1, 2))
        self.assertEqual(members(first), [["Alpha.cpp", "Gamma.cpp"], ["Beta.cpp"]])
        self.assertEqual(members(second), members(first))
        self.assertGreater(first["wasted_seconds"], 0)
        self.assertEqual(second["wasted_seconds"], 0)

    def test_the_last_stage_goes_file_by_file_with_precompiled_headers(self):
        self.assertEqual(members(self.mini.record(3, "Add.cpp")), [["Add.cpp"]])
        self.assertTrue(self.mini.record(3, "Add.cpp")["parts"][0]["precompiled"])
        self.assertIsNone(self.mini.record(3, "Wide.cpp")["parts"][0]["precompiled"])
        self.assertIsNone(self.mini.record(3, "Alpha.cpp")["parts"][0]["precompiled"])

    def test_compare_says_how_many(self):
        self.assertIn("12 of 12 objects compared, all identical", self.result.stderr)

    def test_the_install_works_and_describes_itself(self):
        checks = llboot_json("verify", self.mini.prefix)["checks"]
        self.assertEqual({check["name"]: check["result"] for check in checks},
                         dict.fromkeys(["files", "libraries", "LLVM tools", "C", "clang -v", "C++", "pinned GCC", "lld", "zlib", "zstd"], "ran"))
        manifest = llboot_json("status", self.mini.prefix)
        self.assertEqual((manifest["batch"], manifest["pch"], manifest["compare"]["compared"]), ("early", True, 12))
        self.assertIn("--gcc-install-dir=", (self.mini.prefix / "bin/clang++.cfg").read_text())
        self.assertIn("tests        not run", llboot("status", self.mini.prefix).stdout)

    def test_nothing_runs_again_for_other_jobs_or_memory(self):
        self.assertEqual(self.mini.steps_run("--compare", "all", "-j1", "--memory", "1G", env={"TMPDIR": self.folder}), [])

    def test_status_and_report(self):
        report = llboot_json("report", "--work", self.mini.work)
        self.assertEqual((report["state"], {step["state"] for step in report["steps"]}), ("finished", {"done"}))
        self.assertEqual([(stage["files"], stage["compiles"]) for stage in report["stages"]], [(12, 6), (12, 6), (12, 12)])
        self.assertIn("Compare: 12 of 12 objects, 0 different", llboot("report", self.mini.work, "--markdown").stdout)

    def test_a_flag_that_names_another_folder_than_the_operand_is_not_dropped_in_silence(self):
        for command, folder, flag in [("report", self.mini.work, "--work"), ("status", self.mini.work, "--work"),
                                      ("status", self.mini.prefix, "--prefix"), ("package", self.mini.prefix, "--prefix")]:
            output = ["--output", self.folder] if command == "package" else []
            self.assertIn(f"{folder} is used, and {self.folder} is not", llboot(command, folder, flag, self.folder, *output).stderr)
            self.assertNotIn("warning", llboot(command, folder, flag, f"{folder}/.", *output).stderr)

    def test_the_source_is_untouched(self):
        self.assertEqual(list(self.mini.source.rglob("*.o")) + list(self.mini.source.rglob("CMakeCache.txt")), [])


class Changes(TestCase):
    def test_a_header_rebuilds_all_that_includes_it(self):
        core = ["Add", "Answer", "Branch", "Call", "Load", "Store", "Wide"]
        for flags, expected in [
            (["--batch", "all"], ["Core.dir/unity_0_cxx.cxx.o"]),
            (["--host-cc", "clang-22"], [f"{name}.cpp.o" for name in core]),
        ]:
            mini = Mini(scratch_folder(), "--stages", "1", "--no-install", *flags)
            mini.build()
            before = mini.objects(1)
            edit(mini.source / "llvm/include/mini/Base.h", "100", "200")
            self.assertIn("Base.h changed", mini.build().stderr)
            self.assertEqual(mini.rebuilt(1, before), expected)
            self.assertEqual(mini.answer(1), MINI_ANSWER + 600)

    def test_a_new_project_compiles_only_itself_and_a_new_compiler_everything(self):
        mini = Mini(self.folder, "--no-install")
        mini.build()
        before = {stage: mini.objects(stage) for stage in (1, 2, 3)}
        errors = mini.build("--projects", "+clang-tools-extra").stderr
        self.assertIn("stage3.configure, again because LLVM_ENABLE_PROJECTS changed", errors)
        self.assertEqual([mini.rebuilt(stage, before[stage]) for stage in (1, 2, 3)], [[], [], ["Extra.cpp.o"]])

        mini.build("--cmake", "stage2.CMAKE_CXX_FLAGS=-fno-omit-frame-pointer", "--until", "stage3.build")
        self.assertEqual(mini.rebuilt(1, before[1]), [])
        self.assertLessEqual(set(before[3]), set(mini.rebuilt(3, before[3])))
        mini.build("--until", "stage2.configure")
        self.assertNotIn("omit-frame-pointer", (mini.work / "stage2/CMakeCache.txt").read_text())

    def test_a_real_error_is_shown_on_its_file_and_teaches_nothing(self):
        for flags in ["--batch", "all"], ["--host-cc", "clang-22"]:
            mini = Mini(scratch_folder(), "--stages", "1", "--no-install", *flags)
            broken = mini.source / "llvm/lib/Core/Call.cpp"
            edit(broken, "scaled(3)", "misspelled")
            errors = mini.build(code=1).stderr
            self.assertRegex(errors, f"{broken}:7:12: error: .*misspelled")
            self.assertIn(f"full log is {mini.work}/logs/stage1.build.log", errors)
            self.assertNotIn(".parts/", errors)
            self.assertLess(len(errors.splitlines()), 30)
            edit(broken, "misspelled", "scaled(3)")
            mini.build()
            self.assertEqual(mini.answer(1), MINI_ANSWER)
            if "all" in flags:
                self.assertEqual([len(part) for part in members(mini.record(1, "Core.dir/Unity/*cxx"))], [6, 1])

    def test_the_sets_of_headers_are_the_same_once_the_generated_ones_are_there(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--host-cc", "clang-22")
        write(mini.source / "llvm/Made.txt", "#pragma once\n#include <regex>\n")
        edit(mini.source / "llvm/CMakeLists.txt", "add_library(Core STATIC ${core})", """
add_custom_command(OUTPUT Made.h COMMAND cp "${CMAKE_SOURCE_DIR}/Made.txt" Made.h)
add_library(Core STATIC ${core} Made.h)
target_include_directories(Core PRIVATE "${CMAKE_BINARY_DIR}")""")
        for path in (mini.source / "llvm/lib/Core").iterdir():
            edit(path, '#include "mini/Common.h"', '#include "mini/Common.h"\n#include "Made.h"')
        mini.build()
        before = mini.objects(1)
        edit(mini.source / "llvm/lib/Core/Add.cpp", "return ", "return 0 + ")
        self.assertIn("stage1.headers", mini.steps_run())
        self.assertEqual(mini.rebuilt(1, before), ["Add.cpp.o"])

    def test_a_macro_from_an_earlier_header_is_not_lost(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--host-cc", "clang-22")
        write(mini.source / "llvm/include/mini/Scale.h", "#pragma once\n#define MINI_SCALE 1000\n")
        edit(mini.source / "llvm/lib/Core/Wide.cpp", "#define MINI_SCALE 1000", '#include "mini/Scale.h"')
        mini.build()
        self.assertTrue(mini.record(1, "Add.cpp")["parts"][0]["precompiled"])
        self.assertEqual(mini.answer(1), MINI_ANSWER)

    def test_a_macro_between_includes_is_not_lost_in_a_batch(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--batch", "all")
        edit(mini.source / "llvm/lib/Core/Wide.cpp", "#define MINI_SCALE 1000", '#include "mini/Base.h"\n#define MINI_SCALE 1000')
        write(mini.source / "llvm/lib/Core/Table.def", "#undef ROW\n")
        edit(mini.source / "llvm/lib/Core/Call.cpp", "int call()", '#define ROW\n#include "Table.def"\nint call()')
        mini.build()
        self.assertEqual(mini.answer(1), MINI_ANSWER)
        self.assertEqual([part for part in members(mini.record(1, "Core.dir/Unity/*cxx")) if len(part) == 1], [["Wide.cpp"]])

    def test_gcc_skips_pointer_analysis_only_for_a_code_generator_that_is_thrown_away(self):
        mini = Mini(self.folder, "--no-install")
        write(mini.source / "llvm/CGBuiltin.cpp", "int builtin;\n")
        edit(mini.source / "llvm/CMakeLists.txt", "target_link_libraries(clang Core Support)",
             "add_library(obj.clangCodeGen OBJECT CGBuiltin.cpp)\ntarget_link_libraries(clang Core Support obj.clangCodeGen)")

        def skipping():
            return [(path.relative_to(mini.work).parts[0], path.parents[1].name)
                    for path in mini.work.rglob("*.o.llboot") if "-fno-tree-pta" in json.loads(path.read_text())["argv"]]

        mini.build("--stages", "2", "--until", "stage2.build")
        self.assertEqual(skipping(), [("stage1", "obj.clangCodeGen.dir")])
        mini.build("--stages", "1", "--batch", "all")
        self.assertEqual(skipping(), [])

    def test_the_users_environment_does_not_leak(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install")
        write(self.folder / "trap/stdio.h", "#error another installation's header\n")
        mini.build(env={"CPATH": self.folder / "trap", "CFLAGS": "-no-such-flag"})
        self.assertRegex((mini.work / "logs/stage1.build.log").read_text(), "dropped from it: .*CFLAGS .*CPATH")

    def test_a_recipe_sets_and_keeps_variables(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--keep-env", "MINE", "--env", "ALL=a b")
        mini.build("--env", "stage1.build.ONE=1", env={"MINE": "kept"})
        build, configure = ((mini.work / f"logs/stage1.{step}.log").read_text() for step in ("build", "configure"))
        self.assertRegex(build, "-- environment: .*MINE=kept .*'ALL=a b' ONE=1\n")
        self.assertNotIn("ONE=1", configure)
        self.assertIn("stage1.build, again because $ONE was dropped", mini.build().stderr)

    def test_many_changes_are_counted_and_the_first_named(self):
        mini = Mini(self.folder, "--stages", "1", "--until", "stage1.configure")
        mini.build()
        errors = mini.build(*(f"--cmake={name}=1" for name in "ABCDEFG")).stderr
        self.assertIn("stage1.configure, again because A, B, C, D and 3 more changed\n", errors)


class ManyCores(TestCase):
    def padded(self, *flags):
        mini = Mini(scratch_folder(), "--stages", "2", "--until", "stage1.build", "--memory", "64G", *flags)
        mini.flags[mini.flags.index("--jobs") + 1] = "8"
        for name, size in ("Core/Add", 700_000), ("Core/Call", 700_000), ("Support/Gamma", 160_000), ("Support/Zeta", 160_000):
            with open(mini.source / f"llvm/lib/{name}.cpp", "a") as source:
                source.write(f"// {'x' * size}\n")
        return mini

    def test_batches_are_cut_by_size_and_compile_side_by_side(self):
        # Wide.cpp's compile ends only when another part of its batch has begun.
        begun = self.folder / "begun"
        compiler = script(self.folder / "g++", f"""case "$*" in *Core.dir*parts*.cpp) touch {begun};; esac
case "$*" in *Wide.cpp) timeout 60 sh -c 'until test -e {begun}; do sleep 0.05; done' || exit 9;; esac
exec g++ "$@\"""")
        mini = self.padded("--host-cc", "gcc", "--host-cxx", compiler)
        mini.build()
        self.assertEqual(mini.answer(1), MINI_ANSWER)
        self.assertEqual(members(mini.record(1, "Core.dir/Unity/*cxx")),
                         [["Add.cpp", "Answer.cpp", "Branch.cpp", "Load.cpp", "Store.cpp"], ["Call.cpp"], ["Wide.cpp"]])
        healed = mini.record(1, "Support.dir/Unity/*cxx")
        self.assertEqual(members(healed), [["Alpha.cpp", "Gamma.cpp"], ["Beta.cpp"], ["Zeta.cpp"]])
        self.assertGreater(healed["cpu_seconds"], healed["wasted_seconds"])
        edit(mini.source / "llvm/lib/Core/Store.cpp", "scaled(", "misspelled(")
        self.assertRegex(mini.build(code=1).stderr, "Store.cpp:7:12: error: .*misspelled")

    def test_a_header_that_depends_on_nothing_leaves_ninja_no_work(self):
        """Otherwise each suite would wait for the others to end, to link what seems out of date."""
        mini = Mini(self.folder / "a földer", "--stages", "1", "--until", "stage1.build")
        edit(mini.source / "llvm/CMakeLists.txt", "install(TARGETS Core Support)", """install(TARGETS Core Support)
add_custom_command(OUTPUT made.inc COMMAND sh -c "touch made.inc; echo made.inc: >made.d" DEPFILE made.d VERBATIM)
target_sources(Core PRIVATE made.inc)""")
        mini.build()
        self.assertIn("no work to do", output_of("ninja", "-C", mini.work / "stage1", "-n"))

    def test_the_longest_compile_starts_first_and_none_waits_for_libraries(self):
        mini = Mini(self.folder, "--stages", "1", "--until", "stage1.build", "--jobs", "1")
        write(mini.source / "llvm/lib/Core/Zeta.cpp", f"// {'x' * 500_000}\n")
        edit(mini.source / "llvm/CMakeLists.txt", "install(TARGETS Core Support)", """install(TARGETS Core Support)
add_custom_command(OUTPUT lld/VCSVersion.inc COMMAND "${CMAKE_COMMAND}" -E touch lld/VCSVersion.inc)
add_library(Versioned STATIC lib/Core/Add.cpp lld/VCSVersion.inc)
target_link_libraries(Versioned Core)""")
        mini.build()
        self.assertNotIn("libCore.a", output_of("ninja", "-C", mini.work / "stage1", "-t", "query", "lld/VCSVersion.inc"))
        first = (mini.work / "stage1/.ninja_log").read_text().splitlines()[1]
        self.assertIn("Zeta.cpp.o", first)


class Compare(TestCase):
    def test_one_different_object_is_fatal(self):
        for batch, name in ("early", "Support.dir/lib/Support/Gamma.cpp.o"), ("all", "Support.dir/Unity/unity_0_cxx.cxx.o"):
            mini = Mini(scratch_folder(), "--batch", batch)
            errors = mini.build("--cmake", "MINI_FAULT=FAULT_MISCOMPILES", code=3).stderr
            self.assertIn("stages 2 and 3 differ", errors)
            self.assertIn(name, errors)
            self.assertEqual(json.loads((mini.work / "compare.json").read_text())["different"], [f"CMakeFiles/{name}"])
            self.assertFalse(mini.prefix.exists())
            self.assertIn("all identical", mini.build().stderr)
            self.assertEqual(mini.manifest()["batch"], batch)

    def test_the_place_of_each_stages_libcxx_is_no_difference(self):
        mini = Mini(self.folder, "--batch", "none", "--no-install")
        write(mini.source / "llvm/Place.cpp", "#if __has_include(<place>)\n#include <place>\n#endif\n")
        edit(mini.source / "llvm/CMakeLists.txt", "install(TARGETS clang", """
file(WRITE "${CMAKE_BINARY_DIR}/include/c++/v1/place" "const char *place = __FILE__;")
target_compile_definitions(clang PRIVATE "MINI_HOME=\\"${CMAKE_BINARY_DIR}/bin\\"")
add_library(Place STATIC Place.cpp)
target_compile_options(Place PRIVATE $<$<CXX_COMPILER_ID:Clang>:-stdlib=libc++>)
install(TARGETS clang""")
        self.assertIn("13 of 13 objects compared, all identical", mini.build().stderr)
        (made,) = (mini.work / "stage3").rglob("Place.cpp.o")
        self.assertIn(b"stage2/bin/../include/c++/v1/place", made.read_bytes())

    def test_comparing_nothing_is_fatal(self):
        mini = Mini(self.folder, "--batch", "none", "--pch", "off")
        errors = mini.build("--cmake", f"CMAKE_PROJECT_INCLUDE={write(self.folder / 'empty.cmake', '')}", code=3).stderr
        self.assertIn("0 of 0 objects compared", errors)
