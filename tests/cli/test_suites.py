"""Lit suites inside a build, and `llboot test`: the real lit, on the miniature project."""
import collections
import json
import subprocess

from support import LLBOOT, MINI_ANSWER, BODIES, Mini, TestCase, edit, llboot, llboot_json, output_of, tests_of, wait_for, write


class Suites(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1", "--tests", "clang")
        self.tally = self.folder / "tally"

    def counted(self, command="true"):
        return f"RUN: basename %s >> {self.tally}; {command}\n"

    def runs(self):
        return collections.Counter(self.tally.read_text().split())

    def run_tests(self, *flags, **options):
        return llboot_json("test", "--work", self.mini.work, *flags, **options)

    def test_over_the_limit_nothing_is_installed_and_a_higher_one_reruns_nothing(self):
        self.mini.suite("clang", "Clang", {"a.test": self.counted(), **tests_of(passing=3, fail=1, xpass=1, unresolved=1, hang=1)})
        flags = ["--test-timeout", "1", "--max-failed"]
        errors = self.mini.build(*flags, 3, code=3).stderr
        for line in "FAIL: Clang :: fail0", "XPASS: Clang :: xpass0", "UNRESOLVED: Clang :: unresolved0", "TIMEOUT: Clang :: hang0":
            self.assertIn(line, errors)
        self.assertFalse(self.mini.prefix.exists())

        self.mini.build(*flags, 3, "--install-anyway", code=3)
        self.assertTrue(self.mini.manifest()["installed_anyway"])
        self.assertEqual(self.mini.steps_run(*flags, 4), ["verdict", "install", "verify"])
        self.assertFalse(self.mini.manifest()["installed_anyway"])

        known = write(self.folder / "known.txt", "Clang :: * # all of them\n")
        self.mini.build(*flags, 0, "--known", known)
        write(known, "Clang :: fail0.test # only this\n")
        self.mini.build(*flags, 0, "--known", known, code=3)
        self.assertEqual(self.runs(), {"a.test": 1})

    def test_a_failure_has_its_output_and_a_command_that_repeats_it(self):
        self.mini.suite("clang", "Clang", {"a+(b).test": "RUN: echo it went wrong; false\n", **tests_of(passing=2)})
        self.assertRegex(self.mini.build("--no-install").stderr, "(?s)it went wrong.*repeat it with: LIT_FILTER=")
        results = self.mini.work / "results.json"
        self.assertIn("it went wrong", llboot("judge", "--details", results, code=3).stdout)
        (failure,) = llboot_json("judge", results, code=3)["failures"]
        repeated = subprocess.run(["sh", "-c", failure["repeat"]], capture_output=True, text=True).stdout
        self.assertIn("1 of 3 tests", repeated)
        self.assertIn("FAIL: Clang :: a+(b).test", repeated)

    def test_tests_get_the_default_stack_and_may_still_raise_it(self):
        limits = write(self.folder / "limits.sh", 'echo "stack: $(ulimit -Ss) $(ulimit -Hs)"; false\n')
        self.mini.suite("clang", "Clang", {"a.test": f"RUN: sh {limits}\n", **tests_of(passing=1)})
        self.mini.build("--no-install")
        hard = output_of("sh", "-c", "ulimit -Hs").strip()
        for soft in hard, "4096":
            def run(command, *arguments):
                return subprocess.run(["sh", "-c", f"ulimit -Ss {soft}; {command}", *arguments], capture_output=True, text=True).stdout
            run('exec "$0" test --rerun-failed --work "$1"', LLBOOT, self.mini.work)
            results = self.mini.work / "tests/clang.json"
            self.assertIn(f"stack: 8192 {hard}", llboot("judge", "--details", results, code=3).stdout)
            (failure,) = llboot_json("judge", results, code=3)["failures"]
            self.assertIn(f"stack: 8192 {hard}", run(failure["repeat"]))

    def test_a_test_that_passes_alone_is_flaky_and_not_lost(self):
        flaky = f"RUN: test -e {self.folder}/seen || (touch {self.folder}/seen; echo first try; false)\n"
        self.mini.suite("clang", "Clang", {"flaky.test": flaky, **tests_of(passing=1)})
        self.assertIn("Flaky: failed, then passed:\n  Clang :: flaky.test", self.mini.build("--max-failed", 0, "--no-install").stderr)
        self.assertIn("first try", llboot("judge", "--details", self.mini.work / "results.json").stdout)

    def test_a_broken_suite_is_not_run_again_to_its_end_unless_that_is_asked_for(self):
        self.mini.suite("clang", "Clang", {f"{i:03}.test": self.counted("false") for i in range(203)})
        self.assertIn("200 failed twice, so the other 3 count", self.mini.build(code=3).stderr)
        self.assertEqual(collections.Counter(self.runs().values()), {2: 200, 1: 3})
        self.assertEqual(self.run_tests("--rerun-failed", code=3)["failed"], 203)
        self.assertEqual(collections.Counter(self.runs().values()), {3: 200, 2: 3})

    def test_what_a_test_orphans_does_not_stay_in_the_process_table(self):
        orphan = write(self.folder / "orphan.sh", """pid=$(sleep 0.1 >/dev/null & echo $!)
for _ in $(seq 100); do test -e /proc/$pid || exit 0; sleep 0.1; done
exit 1
""")
        self.mini.suite("clang", "Clang", {"a.test": f"RUN: sh {orphan}\n"})
        self.mini.build("--max-failed", 0, "--no-install")

    def test_a_killed_run_keeps_what_has_ended_and_counts_each_test_once(self):
        gate = self.folder / "gate"
        tests = {f"{i:02}.test": self.counted() for i in range(12)}
        tests["02.test"] = self.counted(f"test -e {gate} || (touch {gate}; sleep 600)")
        tests["03.test"] = self.counted("echo as before; false")
        self.mini.suite("clang", "Clang", tests)
        with self.mini.start("--no-install") as build:
            wait_for(lambda: sum(kept.read_text().count("\n") for kept in self.mini.work.glob("tests/clang/kept-*")) == 11)
            build.kill()
        (kept,) = self.mini.work.glob("tests/clang/kept-*")
        write(kept, kept.read_text() + '\n["Clang :: 02.te')
        self.assertIn("as before", self.mini.build("--no-install").stderr)
        self.assertEqual(self.runs(), {**dict.fromkeys(tests, 1), "02.test": 2, "03.test": 2})  # a failure always runs again
        stored = json.loads((self.mini.work / "results.json").read_text())["tests"]
        self.assertEqual(sorted(test["name"] for test in stored), [f"Clang :: {name}" for name in tests])
        self.run_tests()
        self.assertEqual(self.runs()["00.test"], 2)

    def test_the_longest_tests_start_first(self):
        self.mini.suite("clang", "Clang", {"a.test": self.counted(), "b.test": self.counted() + "# long\n" * 100, "c.test": self.counted("sleep 0.5")})
        self.mini.build("--no-install", "--jobs", 1)
        self.run_tests()
        order = self.tally.read_text().split()
        self.assertEqual((order[0], order[3]), ("b.test", "c.test"))  # by size, and then by the time that they took

    def test_unit_tests_that_gtest_skips_are_counted_and_outlive_a_kill(self):
        gate = self.folder / "gate"
        self.mini.suite("clang", "Clang", {"a.test": f"RUN: test -e {gate} || sleep 600\n"})
        units = self.mini.source / "llvm/test/clang/Unit"
        write(units / "lit.local.cfg", "import lit.formats\nconfig.test_format = lit.formats.GoogleTest('.', 'Tests')\n")
        cases = {"testsuites": [{"name": "Case", "testsuite": [{"name": name, "result": name, "time": "0s"} for name in ("COMPLETED", "SKIPPED")]}]}
        write(units / "SomeTests", f"""#!/bin/sh
test -n "$1" && echo "  one" && exit
echo shard >>{self.tally}
echo '{json.dumps(cases)}' >"${{GTEST_OUTPUT#json:}}"
""").chmod(0o755)
        with self.mini.start("--no-install") as build:
            wait_for(lambda: any("SomeTests" in kept.read_text() for kept in self.mini.work.glob("tests/clang/kept-*")))
            build.kill()
        gate.touch()
        self.mini.build("--no-install")
        stored = json.loads((self.mini.work / "results.json").read_text())["tests"]
        self.assertEqual({test["name"].split("/")[-1]: test["code"] for test in stored},
                         {"Clang :: a.test": "PASS", "COMPLETED": "PASS", "SKIPPED": "SKIPPED"})
        self.assertEqual(self.runs(), {"shard": 1})

    def test_the_time_limit_makes_a_run_incomplete_and_the_next_finishes_it(self):
        self.mini.suite("clang", "Clang", {f"{i}.test": "RUN: sleep 1\n" for i in range(6)})
        errors = self.mini.build("--test-time-limit", 1, "--max-failed", 100, code=3).stderr
        self.assertIn("verdict: incomplete", errors)
        self.assertFalse(self.mini.prefix.exists())
        llboot("judge", self.mini.work / "results.json", code=3)
        self.mini.build()

    def test_a_suite_that_is_missing_or_empty_is_incomplete(self):
        self.mini.suite("clang", "SomethingElse", tests_of(passing=2))
        self.assertIn("no test of the suite Clang ran", self.mini.build(code=3).stderr)
        self.mini.suite("clang", "Clang", {})
        self.assertIn("did not discover any tests", self.mini.build(code=1).stderr)
        self.assertFalse(self.mini.prefix.exists())

    def test_tests_that_fail_to_build_in_parallel_are_tried_serially(self):
        self.mini.suite("clang", "Clang", tests_of(passing=1))
        self.assertIn("once more, serially", self.mini.build("--no-install", "--cmake", "MINI_PARALLEL_FAULT=ON").stderr)

    def test_a_stop_while_the_tests_are_built_is_no_failure_to_build(self):
        self.mini.suite("clang", "Clang", tests_of(passing=1))
        gate = self.folder / "gate"
        with open(self.mini.source / "llvm/CMakeLists.txt", "a") as project:
            project.write(f"add_custom_target(slow COMMAND touch {gate} COMMAND sleep 600)\nadd_dependencies(check-clang slow)\n")
        with self.mini.start("--no-install") as build:
            wait_for(gate.exists)
            build.terminate()
        log = (self.mini.work / "logs/test.clang.log").read_text()
        self.assertIn("stopped while the tests of clang were built", log)
        self.assertNotIn("cannot be built", log)

    def test_filters_and_reruns(self):
        mended = self.folder / "mended"
        self.mini.suite("clang", "Clang", {"good.test": self.counted(), "bad.test": self.counted(f"test -e {mended}")})
        self.mini.suite("lld", "lld", tests_of(passing=3))
        self.mini.build("--until", "stage1.configure")
        self.assertIn("is not finished", llboot("test", "--work", self.mini.work, code=2).stderr)
        self.mini.build("--max-failed", 0, code=3)
        self.assertEqual(self.runs(), {"good.test": 1, "bad.test": 2})

        self.assertEqual(self.run_tests("lld")["total"], 3)
        self.assertEqual(llboot_json("judge", self.mini.work / "results.json", code=3)["total"], 5)
        self.assertEqual(self.run_tests("--filter", "good")["total"], 1)
        self.assertEqual(self.run_tests("--filter", "nothing", code=3)["verdict"], "incomplete")
        self.mini.build("--max-failed", 0, code=3)  # a filtered pass does not stand for the suite

        mended.touch()
        verdict = self.run_tests("--rerun-failed")
        self.assertEqual((verdict["total"], verdict["failed"]), (2, 0))
        self.assertEqual(self.runs(), {"good.test": 2, "bad.test": 3})
        self.mini.build("--max-failed", 0)

    def test_a_baseline_catches_a_swap(self):
        self.mini.suite("clang", "Clang", {"a.test": BODIES["fail"], "b.test": BODIES["pass"]})
        self.mini.build("--no-install")
        baseline = write(self.folder / "old.json", (self.mini.work / "results.json").read_bytes())
        self.mini.suite("clang", "Clang", {"a.test": BODIES["pass"], "b.test": BODIES["fail"]})
        self.assertIn("Clang :: b.test (new)", self.mini.build("--baseline", baseline, code=3).stderr)


class Checkout(TestCase):
    def test_the_preset_ci_tests_the_code_that_is_there_now(self):
        mini = Mini(self.folder)
        mini.suite("clang", "Clang", {"answer.test": f"RUN: {mini.work}/stage1/bin/clang --answer | grep -x {MINI_ANSWER}\n"})
        build = ["build", "--preset", "ci", "--stages", "1", "--compare", "none", "--tests", "clang", "--work", mini.work]
        llboot(*build, cwd=mini.source / "llvm/lib")
        edit(mini.source / "llvm/include/mini/Base.h", "100", "200")
        self.assertIn("Clang :: answer.test", llboot(*build, cwd=mini.source, code=3).stderr)
        self.assertIn("in no checkout of LLVM", llboot("plan", "--preset", "ci").stderr)


class Bolt(TestCase):
    def test_its_suite_is_not_taken_for_the_step_that_lays_clang_out(self):
        mini = Mini(self.folder, "--stages", "1", "--projects", "clang,lld,bolt", "--tests", "bolt")
        mini.suite("bolt", "BOLT", {"a.test": f"RUN: touch {self.folder}/ran\n"})
        mini.build("--no-install")
        self.assertTrue((self.folder / "ran").exists())
