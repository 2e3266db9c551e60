"""`try`, `bisect`, the history and the edit loop, held against building and testing everything."""
import json
import os
import random
import shutil
import signal
import subprocess

from support import (
    LLBOOT,
    MINI_ANSWER,
    Mini,
    TestCase,
    commit_all,
    edit,
    environment,
    git,
    llboot,
    llboot_json,
    obey_signals,
    script,
    wait_for,
    write,
)

ANSWER = "Clang :: Code/answer.test"
TESTS = {
    "Code/answer.test": f"RUN: %bin/clang --answer | grep -x {MINI_ANSWER}\n",
    "Other/tool.test": "RUN: %bin/other | grep -x 7\n",
    "Other/manual.test": "RUN: grep -q promised %S/../../../docs/manual.rst\n",
    "Other/input.test": "RUN: grep -q right %S/Inputs/data.txt\n",
    "Other/plain.test": "RUN: true\n",
    "Other/red.test": "RUN: %bin/clang --answer | grep never\n",
}


class Project(Mini):
    """With a second program that shares no code with clang, and documents."""

    def __init__(self, folder):
        super().__init__(folder, "--tests", "clang", "--ccache-store", folder / "ccache", "--zlib", "off", "--zstd", "off")
        self.llvm = self.source / "llvm"
        self.suite("clang", "Clang", TESTS)
        with open(self.llvm / "test/clang/lit.cfg", "a") as config:
            config.write('config.substitutions.append(("%bin", lit_config.params["scratch"] + "/../bin"))\nconfig.excludes = ["Inputs"]\n')
        with open(self.llvm / "CMakeLists.txt", "a") as lists:
            lists.write("add_executable(other tools/other.c)\nif(LLVM_INCLUDE_TESTS)\nadd_dependencies(check-clang other)\nendif()\n")
        for name, text in {"tools/other.c": '#include <stdio.h>\n#include "other.h"\nint main(void) { printf("%d\\n", SEVEN); }\n',
                           "tools/other.h": "#define SEVEN 7\n", "docs/manual.rst": "promised\n", "docs/notes.rst": "notes\n",
                           "test/clang/Other/Inputs/data.txt": "right\n"}.items():
            write(self.llvm / name, text)
        self.base = commit_all(self.source)

    def append(self, name, text):
        with open(self.llvm / name, "a") as file:
            file.write(text)

    def miscompile(self):
        edit(self.llvm / "lib/Core/Answer.cpp", "return ", "return 1 + ")

    def run(self, command, *words, **options):
                return llboot_json(command, *self.arguments(*words), **options)


    def snapshot(self):
        return {path: path.read_bytes() for path in self.source.rglob("*") if path.is_file()}


class Try(TestCase):
    def setUp(self):
        super().setUp()
        self.project = Project(self.folder)

    def test_new_old_and_flaky_failures_are_told_apart(self):
        project, gate = self.project, self.folder / "gate"
        project.miscompile()
        write(project.llvm / "test/clang/Other/flaky.test", f"RUN: test -e {gate} || ! touch {gate}\n")
        before = project.snapshot()
        result = llboot("try", "HEAD", "--json", "--junit", self.folder / "try.xml", *project.arguments(), code=3, env={"GITHUB_ACTIONS": "true"})
        self.assertEqual(json.loads(result.stdout), {
            "verdict": "fail", "new_failures": [ANSWER], "already_failing": ["Clang :: Other/red.test"], "flaky": ["Clang :: Other/flaky.test"],
            "ran": 3, "unaffected": 4, "incomplete": []})
        self.assertIn("::error title=Clang %3A%3A Code/answer.test::", result.stderr)
        self.assertEqual((self.folder / "try.xml").read_text().count("<failure"), 1)
        self.assertEqual(project.snapshot(), before)
        self.assertFalse((project.work / "results.json").exists())
        self.assertIn("LLVM_ENABLE_ASSERTIONS:UNINITIALIZED=ON", (project.work / "try/stage1/CMakeCache.txt").read_text())

        text = llboot("try", "HEAD", "--markdown", *project.arguments("--jobs", 1), code=3)
        self.assertTrue(text.stdout.startswith("## Verdict: fail, with 1 new failure"))
        self.assertLess(text.stderr.index(f"FAIL: {ANSWER}"), text.stderr.index("FAIL: Clang :: Other/red.test"))
        self.assertEqual(project.run("bisect", project.base, commit_all(project.source))["first_bad"], git(project.source, "rev-parse", "HEAD"))

        project.append("tools/other.h", "#error broken\n")
        self.assertRegex(llboot("try", "HEAD", *project.arguments(), code=1).stderr, r"(?s)does not build.*source/llvm/tools/other.h:2")
        llboot("clean", "--work", project.work)
        self.assertEqual([str(path) for path in project.work.rglob("*")], [])

    def test_it_agrees_with_running_every_test(self):
        project, chooser = self.project, random.Random(28)
        changes = [
            (project.miscompile, {ANSWER}, 2),
            (lambda: write(project.llvm / "tools/other.h", "#define SEVEN 8\n"), {"Clang :: Other/tool.test"}, 1),
            (lambda: write(project.llvm / "docs/manual.rst", "gone\n"), {"Clang :: Other/manual.test"}, 1),
            (lambda: write(project.llvm / "test/clang/Other/Inputs/data.txt", "wrong\n"), {"Clang :: Other/input.test"}, 6),
            (lambda: project.append("test/clang/Other/plain.test", "RUN: false\n"), {"Clang :: Other/plain.test"}, 1),
            (lambda: project.append("CMakeLists.txt", "# a comment\n"), set(), 6),
            (lambda: project.append("docs/notes.rst", "more\n"), set(), 0),
            (lambda: project.append("lib/Support/Beta.cpp", "// a comment\n"), set(), 2),
        ]
        oracle = ["--work", self.folder / "oracle", "--stages", "1", "--no-install", "--max-failed", "99"]
        for round in range(len(changes) + 2 * int(os.environ.get("LLBOOT_HISTORIES", 1))):
            chosen = [changes[round]] if round < len(changes) else chooser.sample(changes, 3)
            for change, _, _ in chosen:
                change()
            expected = set().union(*(failures for _, failures, _ in chosen))
            if len(chosen) > 1:
                project.build(*oracle, code=None)
                everything = json.loads((self.folder / "oracle/results.json").read_text())["tests"]
                self.assertEqual({test["name"] for test in everything if test["code"] == "FAIL"} - {"Clang :: Other/red.test"}, expected)
            found = project.run("try", "HEAD", code=3 if expected else 0)
            self.assertEqual(set(found["new_failures"]), expected)
            self.assertTrue(len(chosen) > 1 or found["ran"] == chosen[0][2], (round, found))
            git(project.source, "checkout", "-q", ".")

    def test_a_tablegen_runs_again_only_if_it_has_changed(self):
        project, runs = self.project, self.folder / "runs"
        write(project.llvm / "tools/tblgen.c", "int used(void); int main(void) { return used() < 0; }\n")
        write(project.llvm / "tools/used.c", "int used(void) { return 1; }\n")
        write(project.llvm / "tools/unused.c", "int unused;\n")
        project.append("CMakeLists.txt", "add_library(Tables tools/used.c tools/unused.c)\nadd_executable(mini-tblgen tools/tblgen.c)\n"
                       "target_link_libraries(mini-tblgen Tables)\ntarget_sources(other PRIVATE table.inc)\n"
                       f'add_custom_command(OUTPUT table.inc DEPENDS mini-tblgen COMMAND sh -c "echo >>{runs}; touch table.inc" VERBATIM)\n')
        commit_all(project.source)

        def runs_after(name, *flags):
            project.append(name, f"int more{random.getrandbits(32)} = 1;\n")
            project.run("try", "HEAD", "--known", write(self.folder / "known.txt", "Clang :: Other/red.test\n"), *flags)
            return len(runs.read_text())

        self.assertEqual([runs_after(f"tools/{name}.c") for name in ("unused", "unused", "used")], [1, 1, 2])
        shared = ["--cmake", "CMAKE_POSITION_INDEPENDENT_CODE=ON", "--cmake", "BUILD_SHARED_LIBS=ON"]
        self.assertEqual([runs_after("tools/used.c", *shared) for _ in range(2)], [3, 4])

    def test_documents_that_no_test_reads_start_nothing(self):
        project = self.project
        git(project.source, "checkout", "-q", "-b", "mine", "--track", "main")
        for runs_steps in True, False:
            project.append("docs/notes.rst", "more\n")
            result = llboot("try", "--json", *project.arguments())
            self.assertEqual((json.loads(result.stdout)["ran"], "patch" in result.stderr), (0, runs_steps))

    def test_the_presets_runtimes_bring_no_project(self):
        project = self.project
        project.append("docs/notes.rst", "more\n")
        project.suite("llvm", "LLVM", {"a.test": "RUN: true\n"})
        llboot("try", "HEAD", "--source", project.source, "--work", project.work, "--projects", "none", "--store", "off", "--no-ccache")
        self.assertEqual(json.loads((project.work / "try/plan.json").read_text())["components"], ["llvm"])

    def test_patches_and_the_stores_clang(self):
        project = self.project
        store = ["--store", self.folder / "store"]
        project.build(*store, "--until", "stage2.build")
        patches = []
        for number, change in enumerate([lambda: project.append("docs/notes.rst", "a\n"), project.miscompile,
                                         lambda: project.append("lib/Core/Add.cpp", "// b\n")]):
            change()
            patches += ["--patches", write(self.folder / f"{number}.patch", git(project.source, "diff") + "\n")]
            git(project.source, "checkout", "-q", ".")
        shutil.rmtree(project.source / ".git")
        self.assertEqual(project.run("try", *patches, *store, code=3)["new_failures"], [ANSWER])
        self.assertIn("try/compiler/bin/clang", (project.work / "try/stage1/CMakeCache.txt").read_text())
        self.assertEqual(project.run("bisect", *patches, *store)["first_bad"], str(self.folder / "1.patch"))
        self.assertIn("nothing says what the change is", llboot("try", *project.arguments(), code=2).stderr)


class Bisect(TestCase):
    def setUp(self):
        super().setUp()
        self.project = Project(self.folder)

    def history(self, chooser, length):
        """Commits on two branches that are merged, with one that miscompiles and one stretch that does not build."""
        project, culprit, breaker = self.project, chooser.randrange(length), chooser.randrange(length - 3)
        for number in range(length):
            side = number // 4 % 2
            if number % 4 == 0 and number:
                git(project.source, "checkout", "-q", *(["-B", "side", "HEAD~2"] if side else ["main"]))
                if not side:
                    git(project.source, "merge", "-q", "--no-edit", "--no-ff", "side")
            if number == culprit:
                project.miscompile()
            elif number == breaker - breaker % 4:
                write(project.llvm / "lib/Support/Broken.cpp", "broken\n")
            else:
                (project.llvm / "lib/Support/Broken.cpp").unlink(missing_ok=True)
                name = chooser.choice([f"docs/{number}.rst", f"lib/Support/New{number}.cpp", f"test/clang/Other/{number}.test"])
                write(project.llvm / name, "// RUN: true\n")
            commit_all(project.source, str(number))
        (project.llvm / "lib/Support/Broken.cpp").unlink(missing_ok=True)
        return commit_all(project.source)

    def state_of(self, commit):
        files = git(self.project.source, "ls-tree", "-r", "--name-only", commit)
        text = git(self.project.source, "show", f"{commit}:llvm/lib/Core/Answer.cpp")
        return "unbuildable" if "Broken.cpp" in files else "bad" if "return 1 + " in text else "good"

    def test_it_agrees_with_testing_every_commit(self):
        project = self.project
        for seed in range(2 * int(os.environ.get("LLBOOT_HISTORIES", 1))):
            git(project.source, "checkout", "-q", "-B", "main", project.base)
            tip = self.history(random.Random(seed), 19)
            before = project.snapshot()
            parents = {line.split()[0]: line.split()[1:] for line in git(project.source, "rev-list", "--parents", tip).splitlines()}
            states = {commit: self.state_of(commit) for commit in parents}
            found = project.run("bisect", project.base, tip, "--test", ANSWER, code=None)
            (culprit,) = git(project.source, "log", "--format=%H", "-Sreturn 1 + ", tip).split()
            self.assertIn(culprit, found["candidates"])
            self.assertEqual({states[commit] for commit in found["unbuildable"]} - {"unbuildable"}, set())
            if states[culprit] == "bad" and all(states[parent] == "good" for parent in parents[culprit]):
                self.assertEqual(found["first_bad"], culprit)
            else:
                self.assertEqual([states[commit] for commit in found["candidates"][:-1]], ["unbuildable"] * (len(found["candidates"]) - 1))
            self.assertLessEqual(found["builds"], 11)
            self.assertEqual(project.snapshot(), before)
        self.assertFalse((project.work / "try/stage1/bin/other").exists())

    def test_harmless_commits_are_passed_over_and_a_kill_loses_one_step(self):
        project = self.project
        for number in range(40):
            project.miscompile() if number == 29 else project.append("tools/other.h" if number % 2 else "docs/notes.rst", "// more\n")
            commit_all(project.source, str(number))
        flags = [project.base, "HEAD", "--test", project.llvm / "test/clang/Code/answer.test"]
        with subprocess.Popen([LLBOOT, "bisect", *map(str, flags), *project.arguments()], stderr=subprocess.DEVNULL, env=environment(),
                              preexec_fn=obey_signals) as first:
            state = project.work / "try/bisect.json"
            wait_for(lambda: state.exists() and '"good"' in state.read_text())
            first.send_signal(signal.SIGKILL)
        found = project.run("bisect", *flags)
        self.assertEqual(found["first_bad"], git(project.source, "rev-parse", "HEAD~10"))
        self.assertLessEqual(found["builds"], 2)

    def test_a_fault_that_needs_optimization_is_found_and_try_gets_optimized_objects_back(self):
        project = self.project
        edit(project.llvm / "lib/Core/Answer.cpp", "return ", "return\n#ifdef __OPTIMIZE__\n1 +\n#endif\n")
        culprit = commit_all(project.source)
        for _ in range(2):
            project.append("lib/Core/Answer.cpp", "// more\n")
            commit_all(project.source)
        for built_before in False, True:
            if built_before:
                project.append("docs/notes.rst", "more\n")
                project.run("try", "HEAD")
            self.assertEqual(project.run("bisect", project.base, "HEAD", "--test", ANSWER)["first_bad"], culprit, built_before)
        edit(project.llvm / "lib/Core/Answer.cpp", "#ifdef __OPTIMIZE__", "#if 1")
        commit_all(project.source)
        project.append("docs/notes.rst", "more\n")
        commit_all(project.source)
        project.run("bisect", project.base, "HEAD", "--test", ANSWER)

        def is_optimized():
            return "-O0" not in json.loads(next(project.work.rglob("Answer.cpp.o.llboot")).read_text())["argv"]

        self.assertFalse(is_optimized())
        project.run("try", "HEAD~2")
        self.assertTrue(is_optimized())

    def test_a_good_end_that_is_far_to_build_is_checked_only_if_nothing_else_is_good(self):
        project = self.project
        project.append("CMakeLists.txt", "file(GLOB many many/*.c)\ntarget_sources(Support PRIVATE ${many})\n")
        for number in range(110):
            write(project.llvm / f"many/{number}.c", '#include "all.h"\n')
        write(project.llvm / "many/all.h", "")
        commits = [commit_all(project.source)]
        for number in range(8):
            project.miscompile() if number == 4 else project.append("lib/Core/Add.cpp" if number else "many/all.h", "// more\n")
            commits.append(commit_all(project.source))
        result = llboot("bisect", commits[0], "HEAD", "--test", ANSWER, "--json", *project.arguments())
        self.assertEqual(json.loads(result.stdout)["first_bad"], commits[5])
        self.assertNotIn(f"trying {commits[0]}", result.stderr)
        red = llboot("bisect", commits[0], "HEAD", "--test", "Clang :: Other/red.test", *project.arguments("--build-type", "Release"), code=3)
        self.assertRegex(red.stderr, "(?s)would take long to build.*fails too")

    def test_a_script_a_flaky_failure_and_wrong_ends(self):
        project, tally = self.project, self.folder / "tally"
        write(project.llvm / "lib/Support/Broken.cpp", "broken\n")
        broken = commit_all(project.source)
        (project.llvm / "lib/Support/Broken.cpp").unlink()
        project.miscompile()
        culprit = commit_all(project.source)
        project.append("lib/Core/Add.cpp", "// more\n")
        commit_all(project.source)
        sometimes = script(self.folder / "check",
                           f'echo checking | tee -a {tally}; [ $(($(wc -l <{tally}) % 4)) != 0 ] || [ "$("$CC" --answer)" = {MINI_ANSWER} ]')
        found = project.run("bisect", project.base, "HEAD", "--run", sometimes, code=3)
        self.assertEqual([found[key] for key in ("first_bad", "candidates", "unbuildable")], [None, [broken, culprit], [broken]])
        for ends, test, code, message in [((culprit, "HEAD"), ANSWER, 3, "fails too"), (("HEAD", culprit), ANSWER, 2, "is no ancestor"),
                                          ((project.base, "HEAD"), "Clang :: Other/plain.test", 3, "does not fail"),
                                          ((project.base, "HEAD"), "Clang :: none.test", 2, "has no test named")]:
            self.assertIn(message, llboot("bisect", *ends, "--test", test, *project.arguments(), code=code).stderr)


class History(TestCase):
    def test_runs_by_commit_a_red_baseline_and_the_edit_loop(self):
        project = Project(self.folder)
        flags = ["--stages", "2", "--max-failed", "0"]
        project.build(*flags, code=3)
        project.append("docs/notes.rst", "more\n")
        second = commit_all(project.source)
        project.build(*flags, "--baseline", "HEAD~1")
        self.assertEqual(project.manifest()["source"]["commit"], second)
        self.assertEqual(json.loads((project.work / "results.json").read_text())["commit"], second)
        self.assertIn(second, next(project.prefix.glob("share/llboot/*.spdx.json")).read_text())
        self.assertTrue(llboot("report", project.work, "--markdown").stdout.startswith("## Verdict: pass"))

        project.miscompile()
        earlier = project.objects(1)
        verdict = llboot_json("test", "--work", project.work, project.llvm / "test/clang/Code/answer.test", code=3)
        self.assertEqual((verdict["ran"], [failure["name"] for failure in verdict["failures"]], project.objects(1)), (1, [ANSWER], earlier))
        self.assertEqual(llboot_json("test", "--work", project.work, "Clang :: Other/plain.test")["ran"], 1)
        self.assertEqual(llboot_json("status", project.work)["state"], "unfinished")
        third = commit_all(project.source)
        project.build(*flags, "--baseline", second[:8], code=3)
        self.assertEqual(llboot_json("diff", second, "HEAD", "--work", project.work, code=3)["new_failures"], [ANSWER])
        self.assertIn("no commit whose suites have run whole", llboot("diff", "nothing", "HEAD", "--work", project.work, code=2).stderr)
        story = llboot_json("history", "answer.test", "--work", project.work)
        self.assertEqual((story["failing_since"]["commit"], story["failing_since"]["modified"], story["flips"]), (second, True, 1))
        runs = llboot_json("history", "--work", project.work)["runs"]
        self.assertEqual([(run["command"], run["commit"]) for run in runs],
                         [("build", project.base), ("build", second), ("test", second), ("test", second), ("build", third)])

        # Results of a source that was only edited and tested must not count for the one that comes back.
        edit(project.llvm / "lib/Core/Answer.cpp", "return 1 + ", "return ")
        llboot("test", "--work", project.work, code=None)
        project.miscompile()
        self.assertIn(f"{ANSWER} (new)", project.build(*flags, "--baseline", second, code=3).stderr)
