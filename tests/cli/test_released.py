"""What a released llboot has stored opens, whole, in this one."""
import os
import shutil

from support import MINI_ANSWER, ROOT, Mini, TestCase, llboot, llboot_json, tests_of, write


class Release010(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder)
        self.mini.set_major(19)
        stored = ROOT / "tests/stored/0.1.0"
        for path in filter(lambda path: path.is_file(), stored.rglob("*")):
            copy = write(self.folder / path.relative_to(stored), path.read_text().replace("@ROOT@", str(self.folder)))
            os.utime(copy, (1e9, 1e9))
        write(self.mini.work / "llboot.lock", "")
        shutil.copy(self.mini.prefix / "share/llboot/manifest.json", self.mini.work / "installed.json")

    def test_the_work_directory_reports_all_that_it_did(self):
        report = llboot_json("report", self.mini.work)
        self.assertEqual((report["state"], report["tests"]["total"], report["compare"]["compared"]), ("finished", 6, 12))
        self.assertEqual([failure["name"] for failure in report["failures"]], ["Clang :: allowed.test", "Clang :: known.test"])
        self.assertEqual([run["step"] for run in report["timeline"]["runs"]], [step["id"] for step in report["steps"]])
        self.assertEqual((report["slowest"][0]["stage"], len(report["verify"]["checks"])), (3, 9))
        self.assertIn("oops", llboot("report", self.mini.work, "--html").stdout)

    def test_results_known_failures_the_manifest_and_the_recipe(self):
        verdict = llboot_json("judge", self.mini.work / "results.json", "--known", self.folder / "known.txt", "--max-failed", 1)
        self.assertEqual((verdict["total"], verdict["failed"], verdict["known"]), (6, 1, 1))
        self.assertIn("pass: 1 of 6 failed", llboot("status", self.mini.prefix).stdout)
        plan = llboot_json("plan", "--recipe", self.mini.prefix / "share/llboot/recipe.yaml", "--work", self.mini.work)
        self.assertEqual((plan["components"], plan["tests"]), (["llvm", "clang", "lld"], ["clang"]))

    def test_a_build_goes_on_in_it_and_keeps_its_history(self):
        self.mini.suite("clang", "Clang", tests_of(passing=2))
        old = shutil.copy(self.mini.work / "results.json", self.folder)
        errors = self.mini.build("--tests", "clang", "--baseline", self.mini.work / "results.json").stderr
        self.assertIn("stage1.build, again because an older llboot ran it", errors)
        self.assertIn(f"{len(llboot_json('diff', old, self.mini.work / 'results.json')['vanished'])} vanished", errors)
        self.assertEqual(self.mini.answer(3), MINI_ANSWER)
        self.assertEqual({step["runs"] for step in llboot_json("status", self.mini.work)["steps"] if step["id"] != "probe"}, {2})
        llboot("clean", "--work", self.mini.work)
        self.assertFalse(self.mini.work.exists())
