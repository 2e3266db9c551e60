"""Which release or commit is built, and llboot's own patches."""
import json
import shutil

from support import MINI_ANSWER, ROOT, Mini, TestCase, commit_all, edit, git, llboot, llboot_json, write


def version(*flags, **options):
    return llboot_json("plan", "--cuda", "none", "--amdgpu", "none", *flags, **options)["llvm_version"]


class Versions(TestCase):
    def test_a_series_and_latest_become_exact_releases(self):
        for typed, exact in ("19", "19.1.7"), ("22.1", "22.1.8"), ("23", "23.1.6"), ("Latest", "23.1.6"), ("llvmorg-21", "21.1.8"):
            self.assertEqual(llboot_json("plan", "--llvm", typed)["recipe"]["llvm"], [exact])
            self.assertIn(f"\nllvm: {exact}\n", llboot("init", "--llvm", typed, "--output", "-").stdout)
        self.assertEqual(version("--llvm", "22", "--source", ROOT / "tests/mini"), "22.9.9")

    def test_a_named_work_directory_or_install_keeps_its_version(self):
        for part in "work", "prefix":
            shutil.copytree(ROOT / "tests/stored/0.1.0" / part, self.folder / part)
        for path in self.folder / "work/plan.json", self.folder / "prefix/share/llboot/manifest.json":
            path.write_text(path.read_text().replace("19.9.9", "19.1.7"))
        self.assertEqual([version("--work", self.folder / "work"), version("--prefix", self.folder / "prefix")], ["19.1.7"] * 2)
        self.assertEqual(version("--work", self.folder / "work", "--llvm", "21"), "21.1.8")

    def test_another_major_version_over_a_prefix_needs_replace(self):
        mini = Mini(self.folder, "--stages", "1")
        mini.build()
        mini.set_major(23)
        self.assertIn("holds LLVM 22.9.9, which this install would replace with 23.9.9", mini.build(code=3).stderr)
        mini.build("--replace")

    def test_the_preset_runtimes_follows_the_installed_clang(self):
        for name in "clang", "clang++":
            write(self.folder / name, '#!/bin/sh\ncase $1 in --version) echo clang version 21.1.2;; -dumpversion) echo 21.1.2;; esac\n').chmod(0o755)
        self.assertEqual(version("--preset", "runtimes", "--host-cc", self.folder / "clang"), "21.1.8")
        self.assertEqual(version("--preset", "runtimes"), "22.1.8")

    def test_plan_says_what_has_never_been_built(self):
        self.assertIn("LLVM 20.1.8 has never been bootstrapped", llboot("plan", "--llvm", "20").stderr)
        self.assertNotIn("never been", llboot("plan", "--llvm", "19").stderr)

    def test_llvms_own_precompiled_headers_are_off(self):
        for stage in llboot_json("plan", "--llvm", "23", "--pch", "off")["stages"]:
            self.assertEqual(stage["cmake"]["CMAKE_DISABLE_PRECOMPILE_HEADERS"], "ON")

    def test_llboots_own_patch_is_left_out_where_the_source_has_the_fix(self):
        mini = Mini(self.folder, "--stages", "1")
        mini.set_major(21)
        patch = (ROOT / "patches/no-scc.patch").read_text().splitlines()
        name = next(line[6:] for line in patch if line.startswith("--- a/"))
        before = "".join(f"{line[1:]}\n" for line in patch[4:] if line[0] in " -")
        file = write(mini.source / name, f"\n{before}\n")
        mini.build()
        self.assertEqual([patch["name"] for patch in mini.manifest()["patches"]], ["no-scc.patch"])
        self.assertNotIn("scc", (mini.work / "source/tree" / name).read_text())
        edit(file, "#include <linux/scc.h>\n", "")
        mini.build()
        self.assertEqual((mini.manifest()["patches"], (mini.work / "source/tree" / name).read_text()), ([], file.read_text()))


class Refs(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1", "--cache", self.folder / "cache")
        self.first = commit_all(self.mini.source)
        git(self.mini.source, "tag", "-a", "-m", "first", "v1")
        edit(self.mini.source / "llvm/lib/Core/Answer.cpp", "return ", "return 1000 + ")
        self.second = commit_all(self.mini.source)

    def test_a_commit_is_built_and_recorded_and_the_checkout_is_left_alone(self):
        edit(self.mini.source / "llvm/lib/Core/Answer.cpp", "return ", "return 5 + ")
        state = {path: path.read_bytes() for path in self.mini.source.rglob("*") if path.is_file()}
        self.mini.build("--ref", "v1")
        self.assertEqual((self.mini.answer(1), self.mini.manifest()["source"]["commit"]), (MINI_ANSWER, self.first))
        self.assertIn(f"ref: {self.first}", (self.mini.prefix / "share/llboot/recipe.yaml").read_text())
        self.assertEqual(self.mini.steps_run("--ref", self.first[:10]), [])
        write(self.mini.work / "source/checkout/llvm/lib/Core/Stray.cpp", "#error not of this commit\n")
        before = self.mini.objects(1)
        self.mini.build("--ref", "main")
        self.assertEqual((self.mini.answer(1), self.mini.rebuilt(1, before)), (MINI_ANSWER + 1000, ["Answer.cpp.o"]))
        self.assertEqual({path: path.read_bytes() for path in self.mini.source.rglob("*") if path.is_file()}, state)
        llboot("clean", "--work", self.mini.work)
        self.assertFalse((self.mini.work / "source/checkout/llvm/CMakeLists.txt").exists())

    def test_a_url_is_fetched_by_build_and_not_by_plan(self):
        flags = ["--source", f"file://{self.mini.source}", "--ref", "main"]
        self.assertIn("run `llboot fetch`", llboot("plan", *self.mini.arguments(*flags), code=2).stderr)
        self.mini.build(*flags, "--until", "patch")
        commit_all(self.mini.source)
        self.mini.build(*flags, "--offline", "--until", "patch")
        self.assertEqual(json.loads((self.mini.work / "plan.json").read_text())["sources"]["commit"], self.second)

    def test_mistakes(self):
        self.assertIn("git finds no tag, branch or commit 'v2'", self.mini.build("--ref", "v2", code=2).stderr)
        self.assertIn("ref needs a git repository", llboot("plan", "--ref", "main", code=2).stderr)
        self.assertIn("ref cannot be '--all'", llboot("plan", "--ref=--all", code=2).stderr)
