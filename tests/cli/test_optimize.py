"""PGO, ThinLTO and BOLT on the miniature project, with the real clang, lld, llvm-profdata and llvm-bolt."""
import json
import shutil

from support import (MINI_ANSWER, Mini, TestCase, edit, installed_llvm, llboot, llboot_json, output_of, scratch_folder,
                     script, write)

PROFDATA = installed_llvm() / "bin/llvm-profdata"


def trainable(folder, *flags):
    return Mini(folder, "--cmake", "all.MINI_FAULT=MINI_RETURNS", *flags)


def profile_from_text(folder, text):
    output_of(PROFDATA, "merge", write(folder / "profile.txt", text), "-o", folder / "made.profdata")
    return folder / "made.profdata"


def is_bolted(program):
    return ".note.bolt_info" in output_of("readelf", "-SW", program)


class AllThree(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.mini = trainable(scratch_folder() / "a földer", "--optimize", "pgo,thinlto,bolt", "--compare", "all",
                             "--boost", "auto")
        cls.result = cls.mini.build()
        cls.profile = cls.mini.work / "profile/clang.profdata"

    def test_the_install_is_rewritten_compared_and_verified(self):
        self.assertIn("12 of 12 objects compared, all identical", self.result.stderr)
        self.assertTrue(is_bolted(self.mini.prefix / "bin/clang"))
        self.assertEqual(int(output_of(self.mini.prefix / "bin/clang", "--answer")), MINI_ANSWER)
        self.assertEqual(self.mini.manifest()["optimize"], ["pgo", "thinlto", "bolt"])

    def test_the_report_has_the_instrumented_stage(self):
        self.assertRegex(llboot("report", self.mini.work).stdout, r"\n1 .*\ninstrumented +12 .*\n2 ")

    def test_the_last_stage_has_bitcode_with_the_trainings_counts(self):
        (path,) = (self.mini.work / "stage3").rglob("Add.cpp.o")
        bitcode = self.folder / "Add.bc"
        output_of("objcopy", f"--dump-section=.llvm.lto={bitcode}", path, self.folder / "copy.o")
        # clang ran for 12 files and one link, and lld once.
        self.assertIn('"function_entry_count", i64 14}', output_of(installed_llvm() / "bin/llvm-dis", bitcode, "-o", "-"))
        self.assertIn("the profile fits", self.result.stderr)
        self.assertIn(f"-fprofile-instr-use={self.profile}", self.mini.record(2, "Core.dir/Unity/*cxx")["argv"])

    def test_only_the_instrumented_stage_inlines_less_and_it_keeps_its_precompiled_headers(self):
        def records(stage):
            return [json.loads(path.read_text()) for path in (self.mini.work / stage).rglob("*.cpp.o.llboot")]

        def precompiled(stage):
            return sum("precompiled" in part for record in records(stage) for part in record["parts"])

        for stage, expected in ("instrumented", {True}), ("stage3", {False}):
            self.assertEqual({"-mllvm=-inline-threshold=0" in record["argv"] for record in records(stage)}, expected)
        self.assertGreater(precompiled("stage3"), 0)
        self.assertEqual(precompiled("instrumented"), precompiled("stage3"))

    def test_steps_that_run_again_keep_their_training(self):
        self.assertEqual(self.mini.steps_run(), [])
        before = self.profile.stat().st_mtime_ns, self.mini.objects(3), (self.mini.work / "stage3/bin/clang").stat().st_mtime_ns
        for step in "instrumented.build", "profile", "stage3.bolt":
            self.mini.build("--only", step)
            self.mini.build()
        self.assertEqual((self.profile.stat().st_mtime_ns, self.mini.objects(3), (self.mini.work / "stage3/bin/clang").stat().st_mtime_ns), before)

    def test_a_clang_that_was_linked_again_is_rewritten_again(self):
        clang = self.mini.work / "stage3/bin/clang"
        shutil.copy(self.mini.work / "bolt/clang.plain", clang)
        self.assertEqual(self.mini.steps_run()[0], "stage3.bolt")
        self.assertTrue(is_bolted(clang))

    def test_a_damaged_clang_is_linked_again_and_not_taken_for_the_kept_one(self):
        plain = self.mini.work / "bolt/clang.plain"
        linked = plain.read_bytes()
        shutil.copy(self.mini.work / "stage2/bin/clang", plain)
        (self.mini.work / "stage3/bin/clang").write_bytes(linked[:40])
        self.assertEqual(self.mini.steps_run()[0], "stage3.bolt")
        self.assertTrue(plain.read_bytes() == linked)

    def test_its_results_may_be_deleted(self):
        for name in "bolt/clang.optimized", "bolt":
            path = self.mini.work / name
            shutil.rmtree(path) if path.is_dir() else path.unlink()
            self.assertIn("stage3.bolt", self.mini.steps_run())
            self.assertTrue(is_bolted(self.mini.prefix / "bin/clang"))
            self.assertFalse(is_bolted(self.mini.work / "bolt/clang.plain"))

    def test_a_killed_bolt_is_put_down_to_memory_and_the_build_resumes(self):
        bolt = self.mini.work / "stage2/bin/llvm-bolt"
        real = bolt.rename(bolt.with_name("real"))
        script(bolt, "kill -9 $$")
        (self.mini.work / "bolt/clang.optimized").unlink()
        try:
            self.assertRegex(self.mini.build(code=1).stderr, r"llvm-bolt was killed after it had taken .* of memory\n.*resume the build")
        finally:
            real.replace(bolt)
        self.assertEqual(self.mini.steps_run()[0], "stage3.bolt")
        self.assertTrue(is_bolted(self.mini.prefix / "bin/clang"))

    def test_its_profile_serves_another_tree_until_the_source_changes(self):
        other = trainable(self.folder, "--profile", self.profile, "--stages", "2", "--no-install", "--cmake", "CMAKE_CXX_FLAGS=-w")
        self.assertNotIn("instrumented.build", other.steps_run())
        edit(other.source / "llvm/lib/Core/Add.cpp", "return scaled(1);", "static volatile int n;\n    while (n)\n        n = n - 1;\n    return scaled(1);")
        errors = other.build(code=3).stderr
        self.assertRegex(errors, "clang.profdata: error: the profile is stale: .* 1 have changed since")

    def test_its_profile_is_refused_at_once_for_another_recipe(self):
        for flags, trait in [(["--assertions"], "assertions=on"), (["--batch", "all"], "batch=all"), (["--full-llvm"], "full_llvm=on")]:
            errors = llboot("plan", "--source", self.mini.source, "--profile", self.profile, *flags, code=2).stderr
            self.assertRegex(errors, f"is stale: it was made for .*, and this recipe has {trait}")
        self.assertIn("made for llvm=22.9.9, and this recipe has llvm=22.1.8", llboot("plan", "--profile", self.profile, code=2).stderr)


class ThinLto(TestCase):
    PROGRAMS = ["clang", "clang-22", "lld", "flang-new", "clang-diff", "opt"]

    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--optimize", "thinlto", "--stages", "2", "--no-install")
        self.stage = self.mini.work / "stage2"
        # lld leaves a file in a link's cache for each module that it generates code for.
        edit(self.mini.source / "llvm/CMakeLists.txt", "install(TARGETS Core Support)", f"""if(LLVM_ENABLE_LTO)
  target_link_options(clang PRIVATE -Wl,--thinlto-cache-dir=cache-clang)
  foreach(name {" ".join(self.PROGRAMS[1:])})
    add_executable(my-${{name}} tools/driver.c)
    set_property(TARGET my-${{name}} PROPERTY OUTPUT_NAME ${{name}})
    target_link_libraries(my-${{name}} Core Support -Wl,--thinlto-cache-dir=cache-${{name}})
    target_compile_definitions(my-${{name}} PRIVATE INSTALLED_LLVM="")
  endforeach()
endif()""")

    def link_again(self, *flags):
        """Returns how many modules each program's link generated code for."""
        for name in self.PROGRAMS:
            (self.stage / "bin" / name).unlink(missing_ok=True)
            shutil.rmtree(self.stage / f"cache-{name}", ignore_errors=True)
        self.mini.build(*flags)
        self.assertEqual({int(output_of(self.stage / "bin" / name, "--answer")) for name in self.PROGRAMS}, {MINI_ANSWER})
        return {name: len(list(self.stage.glob(f"cache-{name}/llvmcache-*"))) for name in self.PROGRAMS}

    def test_only_compilers_and_the_linker_pay_for_it_unless_code_is_shared(self):
        modules = self.link_again()
        self.assertEqual([name for name, count in modules.items() if not count], ["clang-diff", "opt"])
        for flags in ["--shared"], ["--cmake", "BUILD_SHARED_LIBS=0", "--cmake", "CLANG_LINK_CLANG_DYLIB=yes"]:
            self.assertEqual(set(self.link_again(*flags).values()), {modules["clang"]})

    def test_no_object_of_bitcode_alone_is_kept_from_a_shared_build(self):
        everything = self.link_again("--shared")["opt"]
        modules = self.link_again()
        self.assertEqual((modules["clang"], modules["opt"]), (everything, 0))


class OwnTraining(TestCase):
    def test_a_script_trains_and_a_new_profile_rebuilds_all(self):
        program = script(self.folder / "train.sh", "true")
        mini = trainable(self.folder, "--optimize", "pgo", "--train", program, "--stages", "2", "--no-install")
        self.assertIn(f"have {program} compile with $CC or $CXX", mini.build(code=1).stderr)
        script(program, "exit 7")
        self.assertIn("failed with status 7", mini.build(code=1).stderr)

        def train(compiles):
            script(program, "set -e\necho 'int i;' >a.c\n" + '"$CC" -c a.c\n' * compiles)
            mini.build()
            counts = output_of(PROFDATA, "show", "--counts", "--function=answer", mini.work / "profile/clang.profdata")
            self.assertIn(f"Block counts: [{compiles}]", counts)
            return mini.objects(2)

        before = train(2)
        train(3)
        self.assertEqual(mini.rebuilt(2, before), sorted(before))

    def test_another_programs_profile_is_stale(self):
        mini = trainable(self.folder, "--profile", profile_from_text(self.folder, ":ir\nother\n1\n1\n5\n"), "--stages", "2")
        errors = mini.build(code=3).stderr
        self.assertIn("only the last stage can tell", errors)
        self.assertRegex(errors, "stale: of [1-9].* 0 are in it")
        self.assertFalse(mini.prefix.exists())


class Planning(TestCase):
    def test_spellings(self):
        for typed, meant in [("BOLT, Thin-LTO", ["thinlto", "bolt"]), ("all", ["pgo", "thinlto", "bolt"]), ("none", [])]:
            self.assertEqual(llboot_json("plan", "--optimize", typed)["optimize"], meant)

    def test_only_the_stages_that_need_them_get_the_tools(self):
        plan = llboot_json("plan", "--projects", "clang", "--runtimes", "none", "--optimize", "all", "--assertions")
        self.assertEqual([(stage["projects"], stage["runtimes"]) for stage in plan["stages"]],
                         [(["clang", "lld"], ["compiler-rt"]), (["clang", "lld", "bolt"], []), (["clang", "lld"], [])])
        self.assertEqual([stage["cmake"].get("LLVM_ENABLE_LTO") for stage in plan["stages"]], [None, None, "Thin"])
        instrumented = plan["instrumented_stage"]
        self.assertEqual((instrumented["batch"], instrumented["cmake"]["LLVM_ENABLE_ASSERTIONS"]), (False, "ON"))
        self.assertNotIn("CMAKE_CXX_FLAGS_RELEASE", instrumented["cmake"])

    def test_the_profile_runtime_inherits_no_flag_of_the_hosts_linker(self):
        first = llboot_json("plan", "--optimize", "pgo")["stages"][0]["cmake"]
        self.assertEqual((first["COMPILER_RT_BUILD_PROFILE"], first["LINKER_SUPPORTS_COLOR_DIAGNOSTICS"]), ("ON", "OFF"))

    def test_refusals(self):
        front_end = profile_from_text(self.folder / "a", "main\n1\n1\n5\n")
        newer = profile_from_text(self.folder / "b", ":ir\n(llboot profile 2 llvm=22.1.8)\n1\n1\n0\n")
        for flags, message in [
            (["--optimize", "lto"], "'lto' is not a way to optimize"),
            (["--optimize", "pgo", "--stages", "1"], "needs a stage before"),
            (["--optimize", "thinlto", "--batch", "all"], "cannot be joined as bitcode"),
            (["--optimize", "bolt", "--shared"], "keeps its code in libraries"),
            (["--optimize", "thinlto", "--train", "/bin/true"], "only bolt is trained"),
            (["--optimize", "pgo", "--train", "make -j4"], "put the command into a script"),
            (["--optimize", "pgo", "--train", write(self.folder / "train.sh", "")], "chmod +x"),
            (["--profile", self.folder / "missing"], "cannot read the profile"),
            (["--profile", write(self.folder / "empty", "")], "is not a profile"),
            (["--profile", front_end], "comes from clang's front end"),
            (["--profile", newer], "made by a newer llboot"),
        ]:
            with self.subTest(flags):
                self.assertIn(message, llboot("plan", *flags, code=2).stderr)
