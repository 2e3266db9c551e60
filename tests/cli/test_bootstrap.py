"""Three stages of the miniature project, with the real CMake, Ninja, GCC and clang."""
import json
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support import (LLBOOT, MINI_ANSWER, Mini, TestCase, llboot, llboot_json, output_of, scratch_folder,
                     wait_for, write)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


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
                         dict.fromkeys(["files", "LLVM tools", "C", "C++", "lld"], "ran"))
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

    def test_the_source_is_untouched(self):
        self.assertEqual(list(self.mini.source.rglob("*.o")) + list(self.mini.source.rglob("CMakeCache.txt")), [])


class Changes(TestCase):
    def test_a_header_rebuilds_all_that_includes_it(self):
        core = ["Add", "Answer", "Branch", "Call", "Load", "Store", "Wide"]
        for flags, expected in [
            (["--batch", "all"], ["Core.dir/unity_0_cxx.cxx.o"]),
            (["--host-cc", "clang-19"], [f"{name}.cpp.o" for name in core]),
        ]:
            mini = Mini(scratch_folder(), "--stages", "1", "--no-install", *flags)
            mini.build()
            before = mini.objects(1)
            edit(mini.source / "llvm/include/mini/Base.h", "100", "200")
            self.assertIn("source changed", mini.build().stderr)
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
        for flags in ["--batch", "all"], ["--host-cc", "clang-19"]:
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

    def test_a_macro_from_an_earlier_header_is_not_lost(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--host-cc", "clang-19")
        write(mini.source / "llvm/include/mini/Scale.h", "#pragma once\n#define MINI_SCALE 1000\n")
        edit(mini.source / "llvm/lib/Core/Wide.cpp", "#define MINI_SCALE 1000", '#include "mini/Scale.h"')
        mini.build()
        self.assertTrue(mini.record(1, "Add.cpp")["parts"][0]["precompiled"])
        self.assertEqual(mini.answer(1), MINI_ANSWER)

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
        self.assertIn("stage1.build, again because $ONE changed", mini.build().stderr)


class Faults(TestCase):
    def compiler(self, script):
        """GCC behind a script that has its say first."""
        path = write(self.folder / "bin/g++", f'#!/bin/sh\n{script}\nexec g++ "$@"\n')
        path.chmod(0o755)
        return Mini(self.folder, "--stages", "1", "--no-install", "--host-cc", "gcc", "--host-cxx", path)

    def test_a_batch_that_is_killed_for_memory_is_split_and_a_file_runs_again(self):
        once = self.folder / "once"
        mini = self.compiler(f"""case "$*" in
*" -c "*Core.dir*.parts/*.cpp) kill -9 $$ ;;
*Call.cpp) test -e {once} || {{ touch {once}; kill -9 $$; }} ;;
esac""")
        mini.build("--batch", "all")
        self.assertTrue(once.exists())
        self.assertEqual(mini.answer(1), MINI_ANSWER)
        self.assertNotIn("Core", "".join(path.read_text() for path in (mini.work / "batches").iterdir()))

    def test_a_full_disk_is_explained_and_the_build_resumes(self):
        full = write(self.folder / "full", "")
        mini = self.compiler(f'case "$*" in *Load.cpp) test -e {full} && exec g++ -E -x c++ /dev/null -o /dev/full ;; esac')
        self.assertIn("the disk is full", mini.build(code=1).stderr)
        before = mini.objects(1)
        full.unlink()
        mini.build()
        self.assertEqual(set(mini.rebuilt(1, before)) & set(before), set())
        self.assertEqual(mini.answer(1), MINI_ANSWER)

    def test_a_compiler_that_needs_its_library_path_keeps_it(self):
        mini = self.compiler('test "$LD_LIBRARY_PATH" = /module/lib || exit 127')
        mini.build(env={"LD_LIBRARY_PATH": "/module/lib"})
        self.assertEqual(llboot_json("plan", env={"LD_LIBRARY_PATH": "/module/lib"})["keep_environment"], [])

    def test_a_crash_keeps_its_reproducer(self):
        mini = Mini(self.folder, "--stages", "1", "--host-cc", "clang-19")
        edit(mini.source / "llvm/lib/Support/Gamma.cpp", "#ifdef", "#pragma clang __debug crash\n#ifdef")
        self.assertIn("crashes/ in the work directory", mini.build(code=1).stderr)
        self.assertEqual(sorted(path.suffix for path in (mini.work / "crashes").glob("Gamma-*")), [".cpp", ".sh"])

    def test_process_limits_are_refused_at_once(self):
        result = subprocess.run(["sh", "-c", 'ulimit -n 100; exec "$0" doctor', LLBOOT], capture_output=True, text=True)
        self.assertEqual(result.returncode, 3)
        self.assertIn("ulimit -n 1024", result.stderr)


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

    def test_comparing_nothing_is_fatal(self):
        mini = Mini(self.folder, "--batch", "none", "--pch", "off")
        errors = mini.build("--cmake", f"CMAKE_PROJECT_INCLUDE={write(self.folder / 'empty.cmake', '')}", code=3).stderr
        self.assertIn("0 of 0 objects compared", errors)


class Install(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1")

    def test_a_broken_toolchain_never_replaces_a_working_one(self):
        self.mini.build()
        working = (self.mini.prefix / "bin/clang").read_bytes()
        for fault, message in ("FAULT_BROKEN", "is left as it was"), ("FAULT_BROKEN_IN_PLACE", "is back as it was"):
            for _ in range(2):
                self.assertIn(message, self.mini.build("--cmake", f"MINI_FAULT={fault}", code=3).stderr)
                self.assertEqual((self.mini.prefix / "bin/clang").read_bytes(), working)
            self.assertEqual(sorted(os.listdir(self.folder)), ["prefix", "source", "work"])

    def test_other_peoples_files_are_refused_before_anything_is_built(self):
        mine = write(self.mini.prefix / "bin/mine", "keep")
        self.assertIn("did not put there", self.mini.build(code=3).stderr)
        self.assertFalse(self.mini.work.exists())
        shutil.rmtree(self.mini.prefix)
        self.mini.build()
        write(mine, "keep")
        self.assertIn("bin/mine", self.mini.build("--pch", "off", code=3).stderr)
        self.assertEqual(mine.read_text(), "keep")

    def test_a_missing_file_fails_verify_and_a_missing_prefix_is_installed_again(self):
        self.mini.build()
        (self.mini.prefix / "lib/libCore.a").unlink()
        self.assertIn("lib/libCore.a", llboot("verify", self.mini.prefix, code=3).stdout)
        shutil.rmtree(self.mini.prefix)
        self.assertEqual(self.mini.steps_run(), ["install", "verify"])
        llboot("verify", self.folder, code=3)

    def test_the_script_of_a_plan_builds(self):
        script = write(self.folder / "build.sh", llboot("plan", *self.mini.arguments(), "--script").stdout)
        self.assertFalse(self.mini.work.exists())
        output_of("sh", script)
        llboot("verify", self.mini.prefix)

    def test_clean_removes_only_what_llboot_made(self):
        self.mini.build()
        notes = write(self.mini.work / "notes.txt", "mine")
        llboot("clean", "--work", self.mini.work)
        self.assertEqual(list(self.mini.work.iterdir()), [notes])
        llboot("clean", "--work", self.mini.work, code=2)
        llboot("verify", self.mini.prefix)
        self.assertIn("not a work directory", self.mini.build(code=2).stderr)

    def test_only_and_until(self):
        self.assertIn("which is not finished", self.mini.build("--only", "stage1.build", code=2).stderr)
        self.assertEqual(self.mini.steps_run("--until", "stage1.configure")[-1], "stage1.configure")
        self.assertEqual(self.mini.steps_run("--only", "stage1.build"), ["stage1.build"])
        self.assertIn("did you mean 'stage1.build'", self.mini.build("--only", "stage1.biuld", code=2).stderr)


class Interruptions(TestCase):
    def test_a_build_that_is_killed_anywhere_ends_as_an_unbroken_one(self):
        mini = Mini(self.folder)
        started = time.monotonic()
        mini.build()
        whole = time.monotonic() - started
        unbroken = {name: (mini.prefix / name).read_bytes() for name in mini.manifest()["files"]}
        shutil.rmtree(mini.work)
        shutil.rmtree(mini.prefix)

        chooser, killed = random.Random(7), 0
        for _ in range(int(os.environ.get("LLBOOT_TEST_KILLS", 12))):
            with mini.start() as build:
                time.sleep(chooser.uniform(0, whole / 3))
                build.send_signal(chooser.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]))
            self.assertLessEqual(build.returncode, 0)
            killed += build.returncode < 0
            if build.returncode == 0:
                self.assertEqual({name: (mini.prefix / name).read_bytes() for name in unbroken}, unbroken)
                shutil.rmtree(mini.work)
        mini.build()
        self.assertGreater(killed, 3)
        self.assertEqual({name: (mini.prefix / name).read_bytes() for name in mini.manifest()["files"]}, unbroken)

    def test_a_second_llboot_is_told_and_a_signal_stops_every_child(self):
        mini = Mini(self.folder, "--stages", "1")
        marker = self.folder / "sleeper"
        with open(mini.source / "llvm/CMakeLists.txt", "a") as project:
            project.write(f'add_custom_target(slow ALL COMMAND sh -c "echo $$ > {marker}; exec sleep 600" VERBATIM)\n')
        for sent in signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
            with mini.start() as build:
                wait_for(lambda: marker.exists() and marker.read_text())
                self.assertIn(f"process {build.pid} on", mini.build(code=1).stderr)
                self.assertEqual(llboot_json("status", mini.work)["state"], "running")
                llboot("clean", "--work", mini.work, code=1)
                build.send_signal(sent)
            self.assertEqual(build.returncode, -sent)
            command = Path("/proc", marker.read_text().strip(), "cmdline")
            wait_for(lambda: not subprocess.run(["cat", command], capture_output=True).stdout, 10)
            states = {step["id"]: step["state"] for step in llboot_json("status", mini.work)["steps"]}
            self.assertEqual((states["stage1.configure"], states["stage1.build"]), ("done", "stopped"))
            marker.unlink()
