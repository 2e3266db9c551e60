"""`judge` and `diff`, on the output of the real lit."""
import functools
import gzip
import json
import lzma
import os
import pty
import random
import shlex
import subprocess
import xml.etree.ElementTree as ElementTree

from support import (BODIES, LitRun, TestCase, environment, llboot, llboot_json, output_of,
                     real_source, scratch_folder, script, tests_of, write, write_suite)

OFFLOAD = "libomptarget :: x86_64-pc-linux-gnu"
MIXED_FAILURES = {
    "Clang :: Driver/fail0.test": "FAIL",
    "Clang :: Driver/fail1.test": "FAIL",
    "Clang :: Driver/xpass0.test": "XPASS",
    f"{OFFLOAD} :: mapping/hang0.test": "TIMEOUT",
    f"{OFFLOAD} :: mapping/unresolved0.test": "UNRESOLVED",
}


@functools.lru_cache(maxsize=None)
def mixed():
    return LitRun({
        "Clang": tests_of("Driver/", passing=5, fail=2, xfail=1, xpass=1, unsupported=1),
        OFFLOAD: tests_of("mapping/", passing=3, hang=1, unresolved=1),
    }, "-sv", "--timeout=3")


@functools.lru_cache(maxsize=None)
def clean():
    return LitRun({"Clang": tests_of("a.b/", passing=12)})


@functools.lru_cache(maxsize=None)
def gtest_suite():
    """A real gtest program, with a test that fails and one that skips itself."""
    folder = write_suite(scratch_folder() / "unit", "Clang-Unit", {}, "GoogleTest('.', 'Tests')")
    gtest = real_source() / "third-party/unittest/googletest"
    source = write(folder.parent / "tests.cpp", """#include "gtest/gtest.h"
TEST(Maths, Adds) {}
TEST(Maths, Divides) { FAIL(); }
TEST(Maths, Skips) { GTEST_SKIP(); }
TEST(Words, Joins) {}
TEST(Words, Splits) {}
int main(int argc, char **argv) { testing::InitGoogleTest(&argc, argv); return RUN_ALL_TESTS(); }
""")
    (folder / "AST").mkdir()
    output_of("clang++-22", "-w", "-DGTEST_NO_LLVM_SUPPORT=1", f"-I{gtest}", f"-I{gtest}/include", source,
              gtest / "src/gtest-all.cc", "-o", folder / "AST/ASTTests")
    return folder


def failures(verdict):
    return {failure["name"]: failure["code"] for failure in verdict["failures"]}


class Formats(TestCase):
    def assert_mixed(self, *files, **options):
        verdict = llboot_json("judge", "--max-failed", 5, *files, **options)
        self.assertEqual((verdict["verdict"], verdict["total"], verdict["failed"]), ("pass", 15, 5))
        self.assertEqual(failures(verdict), MIXED_FAILURES)

    def test_log_and_json_have_all_four_kinds_of_failure(self):
        self.assert_mixed(mixed().log)
        self.assert_mixed(mixed().json)

    def test_junit_merges_the_kinds(self):
        verdict = llboot_json("judge", mixed().xml, code=3)
        self.assertEqual((verdict["total"], failures(verdict)), (15, dict.fromkeys(MIXED_FAILURES, "FAIL")))

    def test_the_limit_is_exact_in_every_format(self):
        for file in mixed().files:
            llboot("judge", "--max-failed", 5, file)
            self.assertEqual(llboot_json("judge", "--max-failed", 4, file, code=3)["verdict"], "fail")

    def test_compressed_files_and_standard_input(self):
        for file in mixed().log, mixed().json:
            self.assert_mixed(write(self.folder / "a.gz", gzip.compress(file.read_bytes())))
            self.assert_mixed(write(self.folder / "a.xz", lzma.compress(file.read_bytes())))
            self.assert_mixed("-", stdin=file.read_bytes())
            self.assert_mixed(stdin=gzip.compress(file.read_bytes()))

    def test_logs_as_people_have_them(self):
        text = mixed().log.read_text()

        def stamped(stamp):
            return "".join(stamp + line for line in text.splitlines(True))

        variants = {
            "crlf": text.replace("\n", "\r\n"),
            "bom": "\ufeff" + text,
            "utf-16": text.encode("utf-16"),
            "no last newline": text.rstrip(),
            "colours": "".join(f"\033[1;31m{line}\033[0m\n" for line in text.splitlines()),
            "github": stamped("2026-01-31T12:00:00.1234567Z "),
            "gh run view": stamped("build\tRun tests\t2026-01-31T12:00:00.1234567Z "),
            "jenkins": stamped("[2026-01-31T12:00:00.123Z] "),
            "clock": stamped("12:00:01  "),
            "date and clock": stamped("2026-01-31 12:00:01,123 "),
            "gitlab": stamped("2026-01-31T12:00:00.123456Z 01O "),
            "obs": stamped("[ 1234s] "),
            "docker": stamped("#12 345.6 "),
            "buildkite": stamped("\033_bk;t=1769860800000\a"),
            "ninja": f"[1/2] Linking\n[1/2] Running the tests\n{text}FAILED: check-all\nninja: build stopped: subcommand failed.\n",
            "nix": stamped("llvm> "),
            "an editor": stamped("[build] "),
            "srun --label": stamped("  0: "),
            "syslog": "".join(f"Jan  2 07:30:{i % 60:02} node7 sh[{9990 + i}]: {line}" for i, line in enumerate(text.splitlines(True))),
            "compose": stamped("2026-01-31T12:00:00Z builder-1  | "),
            "a recap": text + "== INFO these still count:\n" + "".join(f"\t{line}" for line in text.splitlines(True) if line.startswith("FAIL: ")),
            "easybuild": f"== 2026-01-31 12:00:00,000 run.py:1 INFO output: {text}== 2026-01-31 12:00:01,000 llvm.py:2 INFO Tests failed: 99\n",
        }
        for name, variant in variants.items():
            with self.subTest(name):
                self.assert_mixed(write(self.folder / "variant.log", variant))

    def test_a_log_from_a_terminal_with_its_progress_bar(self):
        master, slave = pty.openpty()
        run = LitRun({"Clang": tests_of(passing=3, fail=2)})
        with subprocess.Popen(run.argv, stdout=slave, stderr=slave, env=environment({"TERM": "xterm"})):
            os.close(slave)
            captured = b""
            try:
                while chunk := os.read(master, 4096):
                    captured += chunk
            except OSError:
                os.close(master)
        self.assertIn(b"\033[", captured)
        verdict = llboot_json("judge", "--max-failed", 2, stdin=captured)
        self.assertEqual((verdict["total"], verdict["failed"]), (5, 2))

    def test_every_summary_and_every_file_adds_up(self):
        other = LitRun({"Flang": tests_of(passing=6, fail=3)}, "-v")
        joined = write(self.folder / "both.log", mixed().log.read_bytes() + other.log.read_bytes())
        for files in [joined], [mixed().json, other.xml], [mixed().log, other.json]:
            verdict = llboot_json("judge", *files, code=3)
            self.assertEqual((verdict["verdict"], verdict["total"], verdict["failed"]), ("fail", 24, 8))

    def test_a_failing_test_that_prints_a_run_of_lit(self):
        after_stars = "*" * 20 + "\nTesting Time: 0.01s\n\nTotal Discovered Tests: 3\n  Passed: 3 (100.00%)\n"
        for quoted in mixed().log, clean().log, write(self.folder / "stars", after_stars):
            run = LitRun({"lit": {"quotes.test": f"RUN: cat {quoted}; false\n", **tests_of(passing=2)}})
            verdict = llboot_json("judge", "--max-failed", 1, run.log)
            self.assertEqual((verdict["total"], failures(verdict)), (3, {"lit :: quotes.test": "FAIL"}))

    def test_gtest_has_more_results_than_shards_and_skips_of_its_own(self):
        for options in ["-sv", "-j1"], ["-v", "-j2"]:
            run = LitRun({"Clang-Unit": gtest_suite()}, *options)
            for file in run.files:
                verdict = llboot_json("judge", "--max-failed", 1, file)
                self.assertEqual([name.split("/", 2)[2] for name in failures(verdict)], ["ASTTests/Maths/Divides"])
                self.assertEqual(verdict["ran"], 4)
            for file in run.files[1:]:
                self.assertEqual(llboot_json("diff", run.log, file)["new_failures"], [])

    def test_other_files_are_refused_by_their_looks(self):
        for content, look in [
            (b"\x7fELF\x02\x01\x01\0\0", "a program"),
            ("<!DOCTYPE html><html>", "a web page"),
            ('{"name": "x"}', "JSON with no list of tests"),
            ('<?xml version="1.0"?><a/>', "XML with no <testsuite>"),
            ("[1/2] Building\nFAILED: a.o\n", "a build log in which lit never started"),
            ("Dear all,\n", "text, beginning 'Dear all,'"),
        ]:
            self.assertIn(look, llboot("judge", write(self.folder / "x", content), code=2).stderr)
        self.assertIn("No such file", llboot("judge", self.folder / "absent", code=2).stderr)
        self.assertIn("Is a directory", llboot("judge", self.folder, code=2).stderr)


class NeverAFalsePass(TestCase):
    def assert_incomplete(self, *arguments, **options):
        verdict = llboot_json("judge", "--max-failed", 1000, *arguments, code=3, **options)
        self.assertEqual(verdict["verdict"], "incomplete")
        return verdict["reasons"]

    def test_a_file_that_is_cut_anywhere(self):
        chooser = random.Random(19)
        for run in clean(), mixed():
            for file in run.files:
                whole = file.read_bytes().rstrip()
                cuts = {*chooser.sample(range(len(whole)), 40), *range(len(whole) - 40, len(whole))}
                for cut in cuts:
                    result = llboot("judge", "--max-failed", 1000, stdin=whole[:cut], code=None)
                    self.assertIn(result.returncode, (2, 3), f"{file.name} cut at {cut}")

    def test_a_second_run_that_is_cut(self):
        first = clean().log.read_bytes()
        for cut in range(1, len(first.rstrip())):
            self.assertEqual(llboot("judge", stdin=first + first[:cut], code=None).returncode, 3, cut)

    def test_a_compressed_file_that_is_cut(self):
        packed = gzip.compress(clean().log.read_bytes())
        self.assert_incomplete(stdin=packed[:-12])

    def test_the_time_limit(self):
        run = LitRun({"Clang": {f"{i}.test": "RUN: sleep 3\n" for i in range(6)}}, "-sv", "-j1", "--max-time=1")
        self.assertIn("time limit", self.assert_incomplete(run.log)[0])
        self.assert_incomplete(run.xml)
        without_stderr = run.log.read_text().replace("warning: reached timeout, skipping remaining tests", "")
        self.assertIn("skipped", self.assert_incomplete(stdin=without_stderr.encode())[0])

    def test_max_failures(self):
        self.assert_incomplete(LitRun({"Clang": tests_of(fail=8)}, "-sv", "-j1", "--max-failures=1").log)

    def test_no_tests(self):
        self.assert_incomplete(LitRun({"Clang": {}}).log)
        self.assert_incomplete(stdin=b"")
        self.assert_incomplete(stdin=b"check-openmp does nothing, dependencies not found.\n")
        for file in LitRun({"Clang": tests_of(unsupported=3)}).files:
            self.assertEqual(self.assert_incomplete(file), ["no test ran"])

    def test_totals_that_do_not_add_up(self):
        self.assert_incomplete(stdin=clean().log.read_bytes().replace(b"Tests: 12", b"Tests: 13"))
        self.assert_incomplete(stdin=clean().xml.read_bytes().replace(b'tests="12"', b'tests="13"'))
        self.assert_incomplete(stdin=b"FAIL: Clang :: x.c (1 of 12)\n".join(clean().log.read_bytes().split(b"Testing: ", 2)[1:]))

    def test_a_suite_that_is_missing(self):
        llboot("judge", "--expect", "clang,cl*", clean().json)
        self.assertEqual(self.assert_incomplete("--expect", "clang,Flang", clean().json), ["no test of the suite Flang ran"])

    def test_a_passing_log_names_its_suite_only_through_ninja(self):
        self.assertIn("cannot tell", self.assert_incomplete("--expect", "Clang", clean().log)[0])
        titled = b"[0/1] Running the Clang regression tests\n" + clean().log.read_bytes()
        llboot("judge", "--expect", " clang, ", stdin=titled)
        self.assertEqual(self.assert_incomplete("--expect", "Clang, lld", stdin=titled), ["no test of the suite lld ran"])

    def test_a_suite_that_fails_as_a_whole(self):
        run = LitRun({OFFLOAD: tests_of(passing=2, fail=3)})
        for file in run.files:
            for excuse in [], ["--ignore", "fail"]:
                verdict = llboot_json("judge", "--max-failed", 1000, *excuse, file, code=3)
                self.assertIn("3 of 5 tests failed", verdict["reasons"][0])
            llboot("judge", "--max-failed", 2, "--known", write(self.folder / "known", "*fail0.test # no device\n"), file)
        for counts in {"passing": 3, "fail": 3}, {"passing": 0, "fail": 2}:
            llboot("judge", "--max-failed", 1000, LitRun({OFFLOAD: tests_of(**counts)}).json)

    def test_a_chosen_part_is_never_broken_but_all_shards_together_are(self):
        suites = {"Clang": tests_of(passing=2, fail=6)}
        part = LitRun(suites, "-sv", "--filter=fail")
        for file in part.log, part.xml:
            llboot("judge", "--max-failed", 1000, file)
        shards = [LitRun(suites, "-sv", "--order=lexical", "--num-shards=2", f"--run-shard={n}").log for n in (1, 2)]
        llboot("judge", "--max-failed", 1000, shards[0])
        self.assertIn("broken", llboot_json("judge", "--max-failed", 1000, *shards, code=3)["reasons"][0])

    def logs_of_builds(self, *targets):
        """What Ninja and make print for these targets, of which `good` and `bad` run lit."""
        lit = {name: shlex.join(map(str, run.argv)) for name, run in
               {"good": LitRun({"A": tests_of(passing=2)}), "bad": LitRun({"B": tests_of(passing=2, fail=1)})}.items()}
        rules = {**lit, "unit.o": "false", "tool": "false"}
        for pool in "pool = console", "":
            write(self.folder / "build.ninja", f"rule run\n command = $line\n {pool}\n" + "".join(
                f"build {name}: run\n line = {line}\n" for name, line in {**rules, "outer": "ninja bad"}.items()))
            yield b"".join(self.printed("ninja", target) for target in targets)
        write(self.folder / "Makefile", "".join(f"{name}:\n\t{line}\n" for name, line in {**rules, "outer": "make bad"}.items()))
        yield b"".join(self.printed("make", target) for target in targets)

    def printed(self, *argv):
        return subprocess.run(argv, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout

    def test_a_build_failure_that_lit_does_not_explain(self):
        for targets in ["good", "tool"], ["bad", "unit.o"], ["bad", "tool"], ["good", "misspelled"]:
            for log in self.logs_of_builds(*targets):
                self.assertIn("the build failed", self.assert_incomplete(stdin=log)[0], log)

    def test_build_failures_that_are_explained_or_past(self):
        for targets in ["bad"], ["outer"], ["good", "bad"], ["unit.o", "good"]:
            for log in self.logs_of_builds(*targets):
                self.assertEqual(llboot_json("judge", "--max-failed", 1, stdin=log, code=None)["reasons"], [], log)

    def test_results_that_follow_a_log_in_one_file(self):
        for report in mixed().json, mixed().xml:
            self.assertIn("a file of its own", self.assert_incomplete(stdin=clean().log.read_bytes() + report.read_bytes())[0])

    def test_another_programs_junit(self):
        for suite, case in ('name="pytest"', 'classname="test_a"'), ('name="a" timestamp="2026-01-31"', 'classname="a.b"'):
            text = f'<testsuites><testsuite {suite} tests="1"><testcase {case} name="x"/></testsuite></testsuites>'
            self.assertIn("another program", llboot("judge", stdin=text.encode(), code=2).stderr)

    def test_json_alone_cannot_show_a_stop(self):
        self.assertIn("looks whole even if", llboot_json("judge", clean().json)["remarks"][0])
        self.assertEqual(llboot_json("judge", clean().json, "--expect-tests", 12)["remarks"], [])
        self.assertIn("12 of the 13", self.assert_incomplete(clean().json, "--expect-tests", 13)[0])
        llboot("judge", clean().json, "--expect-tests", "1,200", code=2)

    def test_the_tail_of_an_old_log_lacks_its_header(self):
        self.assertIn("neither the header", self.assert_incomplete(stdin=b"Testing Time: 0.10s\n  Passed: 2\n")[0])

    def test_a_suites_own_code_is_named_and_micro_results_are_no_tests(self):
        def run(result):
            folder = write_suite(scratch_folder() / "own", "Own", tests_of(passing=1))
            write(folder / "own_format.py", f"""import lit.formats, lit.Test as T
ABSENT = T.ResultCode("NOPROGRAM", "Program Absent", True)
class Format(lit.formats.ShTest):
    def execute(self, test, config):
        result = T.Result({result})
        result.addMicroResult("part", T.Result(T.PASS))
        return result
""")
            with open(folder / "lit.cfg", "a") as config:
                config.write(f"import site\nsite.addsitedir({str(folder)!r})\nimport own_format\nconfig.test_format = own_format.Format()\n")
            return LitRun({"Own": folder}, "-v")
        self.assertEqual(llboot_json("judge", run("T.PASS").json)["total"], 1)
        for file in run("ABSENT").files[:2]:
            self.assertIn("NOPROGRAM", self.assert_incomplete(file)[0])


class Policy(TestCase):
    def judge(self, known, *flags, code=3):
        return llboot_json("judge", mixed().json, "--known", write(self.folder / "known.txt", known), *flags, code=code)

    def test_a_suite_with_a_limit_stays_out_of_the_total(self):
        for limits, code in [
            (["3", "libomptarget=2"], 0),
            (["2", "libomptarget=2"], 3),
            (["100", "libomptarget=1"], 3),
            (["CLANG=3", f"{OFFLOAD}=2"], 0),
            (["clang=3,total=2"], 0),
            (["clang=3"], 3),
            (["3", "libomp=2"], 3),
            (["3", "libomp*=2"], 0),
            (["3", "*x86_??-*=2"], 0),
            (["3", "libomp[t]arget=2"], 3),
            (["*=5"], 0),
            (["*=4"], 3),
            (["*=2", "c*=3"], 0),
            (["2", "*clang*=100", "clang=2"], 3),
            (["2", "clang=2", "*clang*=100"], 3),
        ]:
            llboot("judge", mixed().log, *[f"--max-failed={limit}" for limit in limits], code=code)

    def test_each_entry_says_what_it_did(self):
        verdict = self.judge("""# a remark
Clang :: Driver/fail0.test  # exact
libomptarget :: * | until: 2999-01-01  # pattern
Clang :: Driver/pass0.test  # stale
Clang :: Driver/gone.test  # gone
Clang :: Driver/fail1.test | until: 2020-01-01  # old
Clang :: Driver/xpass0.test | when: llvm>=23  # later
""")
        self.assertEqual([(entry["reason"], entry["state"], entry["hidden"]) for entry in verdict["entries"]], [
            ("exact", "used", 1), ("pattern", "used", 2), ("stale", "now passes", 0),
            ("gone", "matched nothing", 0), ("old", "expired", 0), ("later", "does not apply", 0),
        ])
        self.assertEqual((verdict["failed"], verdict["known"], len(verdict["known_failures"])), (2, 3, 3))

    def test_conditions(self):
        root, other = ("root", "no root") if os.geteuid() == 0 else ("no root", "root")
        for condition, known in [
            ("llvm=22", 5), ("LLVM < 22.1.8", 0), ("llvm<=22.1.8", 5), ("cores>=1", 5), ("cores<1", 0), (root, 5), (other, 0),
            (f"{os.uname().machine}, llvm>18", 5), (f"no-{os.uname().machine}", 0),
        ]:
            self.assertEqual(self.judge(f"* | when: {condition} # x", "--max-failed", 5, code=0)["known"], known, condition)
        self.assertEqual(self.judge("* | when: llvm=21 # x", "--llvm", "21.1.8", code=0)["known"], 5)

    def test_a_condition_on_the_host_name(self):
        length = len(os.uname().nodename)
        for condition, known in (f"hostname-length = {length}", 5), (f"hostname-length<{length}", 0):
            self.assertEqual(self.judge(f"* | when: {condition} # x", "--max-failed", 5, code=0)["known"], known, condition)

    def test_a_condition_on_ptxas(self):
        known = write(self.folder / "known.txt", "* | when: ptxas>=13 # x")
        run = LitRun({"A": tests_of(passing=1, fail=1)})
        for banner, code in ("(c) 2005-2025, release 13.0, V13.0.88", 0), ("(c) 2005-2024, release 12.4, V12.4.131", 3), ("", 3):
            script(self.folder / "ptxas", f"echo '{banner}'")
            llboot("judge", run.json, "--known", known, code=code, env={"PATH": f"{self.folder}:{os.environ['PATH']}"})

    def test_lists_as_people_save_them(self):
        text = "# list\nClang :: Driver/fail0.test  # why\n\n"
        for variant in [
            text.replace("\n", "\r\n"), "\ufeff" + text, text.encode("utf-16"), text.replace("  #", "\t#"),
            "  FAIL: Clang :: Driver/fail0.test (1 of 15)  # why", '"Clang :: Driver/fail0.test" # why',
        ]:
            self.assertEqual(self.judge(variant)["known"], 1, variant)

    def test_mistakes_in_a_list_name_their_lines(self):
        known = write(self.folder / "known.txt", "fail0.test # a\n* | when: rot # b\n* | until: 01/02/2027 # c\n* | when # d\n")
        errors = llboot("judge", mixed().json, "--known", known, code=2).stderr
        for expected in ":1: error: 'fail0.test' is not the name", ":2: error: 'rot' is not a condition", ":3: error: '01/02/2027' is not a date", ":4: error":
            self.assertIn(f"{known}{expected}", errors)
        write(known, "# llboot known failures, format 2\n")
        self.assertIn("newer llboot", llboot("judge", mixed().json, "--known", known, code=2).stderr)

    def test_ignore_patterns_and_timeouts(self):
        verdict = llboot_json("judge", mixed().log, "--ignore", "Driver/fail", "--ignore", "*", "--ignore-timeouts", code=3)
        self.assertEqual([entry["hidden"] for entry in verdict["entries"]], [2, 0, 1])
        self.assertEqual((verdict["failed"], verdict["ignored"]), (2, 3))

    def test_accept_keeps_what_the_list_had(self):
        known = write(self.folder / "known.txt", "Clang :: Driver/fail0.test  # my reason\n")
        self.assertIn("added 4", llboot("judge", mixed().json, "--accept", known).stdout)
        self.assertIn("added 0", llboot("judge", mixed().json, "--accept", known).stdout)
        self.assertIn("# my reason", known.read_text())
        for file in mixed().files:
            self.assertEqual(llboot_json("judge", file, "--known", known)["known"], 5)

    def test_accept_writes_through_a_link_and_keeps_the_mode(self):
        real, link = write(self.folder / "real.txt", "# mine\n"), self.folder / "link.txt"
        real.chmod(0o664)
        link.symlink_to("real.txt")
        llboot("judge", mixed().json, "--accept", link)
        self.assertEqual((link.is_symlink(), real.stat().st_mode & 0o777, real.read_text().count("\n")), (True, 0o664, 6))

    def test_accept_writes_odd_names_exactly_and_refuses_a_cut_run(self):
        run = LitRun({"A": {"x*[1] #|.test": BODIES["fail"], "xy[1] #|.test": BODIES["fail"]}})
        lines = llboot("judge", run.json, "--accept", "-").stdout.splitlines()
        starred = write(self.folder / "known", next(line for line in lines if "*" in line))
        self.assertEqual(list(failures(llboot_json("judge", run.json, "--known", starred, code=3))), ["A :: xy[1] #|.test"])
        llboot("judge", "--accept", self.folder / "new", stdin=mixed().log.read_bytes()[:900], code=3)
        self.assertFalse((self.folder / "new").exists())


class Output(TestCase):
    def test_failures_with_one_cause_read_as_one(self):
        linker = "RUN: echo '%s:1: error: cannot find %t/libomp.so' >&2; false\n"
        run = LitRun({"A": {**{f"{i}.test": linker.replace("%t", "%S") for i in range(4)}, **tests_of(fail=1, passing=1)}})
        for file in run.files:
            groups = llboot_json("judge", file, code=3)["groups"]
            self.assertEqual([(group["cause"], len(group["tests"])) for group in groups],
                             [("error: cannot find libomp.so", 4), ("Exit Code: 1", 1)])

    def test_a_unit_tests_cause_is_its_failed_check(self):
        checks = ["Expected: (res) != (0), actual: 0 vs 0"] * 2 + ["Value of: object != std::nullopt"]
        tests = [{"name": f"Unit :: ./Tests/Suite/Case{i}", "code": "FAIL", "elapsed": 0,
                  "output": f"Script:\n--\n/b/Tests --gtest_filter=Suite.Case{i}\n--\n/s/Test.cpp:{i}\n{check}\n"}
                 for i, check in enumerate(checks)]
        report = write(self.folder / "lit.json", json.dumps({"__version__": [19, 1, 7], "elapsed": 0, "tests": tests}))
        groups = llboot_json("judge", report, code=3)["groups"]
        self.assertEqual([(group["cause"], len(group["tests"])) for group in groups], [(checks[0], 2), (checks[2], 1)])

    def test_names_and_output_stay_text(self):
        name = "<b>&|_x_.test"
        run = LitRun({"A": {name: "RUN: printf 'error: ]]> \\\\001 \\\\377 ``` </failure>'; false\n", **tests_of(passing=1)}})
        junit = llboot("judge", run.json, "--junit", code=3).stdout
        (case,) = ElementTree.fromstring(junit.encode()).findall(".//testcase[failure]")
        self.assertEqual(case.get("name"), name)
        self.assertIn("]]>", case.find("failure").text)
        markdown = llboot("judge", run.json, "--markdown", code=3).stdout
        self.assertIn(r"\<b\>\&\|\_x\_.test", markdown)
        self.assertIn("\n````\n", markdown)

    def test_junit_reads_back_and_shows_an_incomplete_run(self):
        junit = llboot("judge", mixed().json, "--junit", code=3).stdout
        self.assertEqual(failures(llboot_json("judge", stdin=junit.encode(), code=3)), MIXED_FAILURES)
        cut = llboot("judge", "--junit", stdin=clean().log.read_bytes()[:60], code=3).stdout
        self.assertEqual(ElementTree.fromstring(cut.encode()).find(".//error").get("type"), "incomplete")

    def test_the_table(self):
        text = llboot("judge", mixed().json, "--max-failed", 4, code=3).stdout
        self.assertRegex(text, r"Clang +10 +9 +3 +0 +0 +0\n")
        self.assertIn("verdict: fail: 15 tests, 5 failed (allowed: 4)", text)
        self.assertNotIn("+ false", text)
        self.assertIn("+ false", llboot("judge", mixed().json, "--details", code=3).stdout)


class Differences(TestCase):
    @classmethod
    def setUpClass(cls):
        def run(triple, **tests):
            return LitRun({f"libomptarget :: {triple}": {f"v1.0/{name}.test": BODIES[kind] for name, kind in tests.items()}})

        cls.old = run("x86_64-pc-linux-gnu", a="pass", b="fail", c="fail", d="pass", e="pass")
        cls.new = run("x86_64-unknown-linux-gnu", a="fail", b="pass", c="fail", e="unsupported")

    def test_every_kind_of_change_across_hosts_and_formats(self):
        for old in self.old.json, self.old.xml:
            difference = llboot_json("diff", old, self.new.json, code=3)
            self.assertEqual({kind: [name[-6] for name in names] for kind, names in difference.items()},
                             {"new_failures": ["a"], "fixed": ["b"], "vanished": ["d"], "unsupported": ["e"], "incomplete": []})

    def test_a_log_gives_no_false_vanishing(self):
        difference = llboot_json("diff", self.old.json, self.new.log, code=3)
        self.assertEqual([len(difference[kind]) for kind in ("new_failures", "fixed", "vanished")], [1, 1, 0])

    def test_the_same_count_with_other_names_is_a_regression(self):
        llboot("judge", "--max-failed", 2, "--baseline", self.old.json, self.old.log)
        verdict = llboot_json("judge", "--max-failed", 2, "--baseline", self.old.json, self.new.json, code=3)
        self.assertEqual(verdict["reasons"], ["1 new failure against the baseline"])

    def test_shard_numbers_do_not_matter(self):
        def crashed(shard):
            tests = [{"name": f"Clang-Unit :: AST/./ASTTests/{shard}", "code": "FAIL"}]
            return write(self.folder / shard.replace("/", "-"), json.dumps({"__version__": [19, 1, 7], "tests": tests}))

        self.assertFalse(any(llboot_json("diff", crashed("3/10"), crashed("17/64")).values()))

    def test_new_results_that_are_cut_are_no_all_clear(self):
        cut = write(self.folder / "cut.log", self.old.log.read_bytes()[:40])
        self.assertEqual(llboot_json("diff", self.old.json, cut, code=3)["fixed"], [])
