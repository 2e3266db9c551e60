"""A build's verdict: what must not pass, and what a pass must own up to."""
from support import BODIES, Mini, TestCase, edit, llboot, llboot_json, tests_of, write


class Verdicts(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1", "--tests", "clang")
        self.results = self.mini.work / "results.json"

    def flaky(self, count):
        return {f"flaky{i}.test": f"RUN: test -e {self.folder}/{i} || (touch {self.folder}/{i}; false)\n" for i in range(count)}

    def test_a_build_may_have_its_own_last_results_as_its_baseline(self):
        self.mini.suite("clang", "Clang", tests_of(passing=5))
        flags = ["--no-install", "--baseline", self.results]
        self.mini.build("--no-install")
        write(self.mini.source / "llvm/test/clang/pass1.test", BODIES["fail"])
        for _ in range(2):
            self.assertIn("1 new failure against the baseline", self.mini.build(*flags, code=3).stderr)
            llboot("test", "--work", self.mini.work, code=3)
        self.mini.build("--no-install")
        self.mini.build(*flags)
        self.assertEqual(self.mini.steps_run(*flags), [])
        self.assertIn("overwrite their own", self.mini.build("--baseline", self.mini.work / "tests/clang.json", code=2).stderr)

    def test_yesterdays_results_do_not_pass_after_a_build_failed(self):
        self.mini.suite("clang", "Clang", tests_of(passing=2))
        self.mini.build("--no-install")
        llboot("judge", self.results)
        edit(self.mini.source / "llvm/CMakeLists.txt", "project(", "message(FATAL_ERROR no)\nproject(")
        self.mini.build("--no-install", code=1)
        verdict = llboot_json("judge", self.results, code=3)
        self.assertEqual((verdict["verdict"], verdict["total"]), ("incomplete", 2))

    def test_small_suites_that_fail_or_pass_only_alone_are_broken(self):
        for tests in tests_of(fail=3), self.flaky(3):
            self.mini.suite("clang", "Clang", {**tests, **tests_of(passing=2)})
            self.assertIn("3 of 5 tests failed", self.mini.build(code=3).stderr)
            self.assertFalse(self.mini.prefix.exists())

    def test_a_filtered_run_is_never_broken(self):
        self.mini.suite("clang", "Clang", tests_of(passing=4, fail=3))
        self.mini.build("--no-install")
        llboot("test", "--work", self.mini.work, "--filter", "fail")

    def test_every_component_runs_a_test(self):
        edit(self.mini.source / "llvm/CMakeLists.txt", "llvm clang lld bolt", "llvm clang lld bolt clang-tools")
        self.mini.suite("clang", "Clang", tests_of(passing=1))
        self.mini.suite("clang-tools", "Clang Tools", tests_of(unsupported=2))
        errors = self.mini.build("--projects", "+clang-tools-extra", "--tests", "clang,clang-tools-extra", code=3).stderr
        self.assertIn("no test of clang-tools-extra ran", errors)
        llboot("test", "--work", self.mini.work, "clang-tools-extra", code=3)

    def test_allowed_failures_and_flaky_tests_are_named(self):
        self.mini.suite("clang", "Clang", {**self.flaky(1), **tests_of(passing=4, fail=1)})
        names = ("1 test failed, which the limits allow:\n  Clang :: fail0.test\n"
                 "1 test failed, and then passed alone:\n  Clang :: flaky0.test\n")
        for _ in range(2):
            self.assertIn(names, self.mini.build().stderr)
        for folder in self.mini.work, self.mini.prefix:
            self.assertIn(names, llboot("status", folder).stdout)
        tests = self.mini.manifest()["tests"]
        self.assertEqual((tests["allowed_failures"], tests["flaky"]), (["Clang :: fail0.test"], ["Clang :: flaky0.test"]))

    def test_lld_is_tested_when_amd_offload_brings_it(self):
        plan = llboot_json("plan", "--projects", "clang", "--runtimes", "openmp,offload", "--amdgpu", "gfx90a", "--tests", "all")
        self.assertIn("lld", plan["tests"])
