"""The store of finished stages."""
import os
import shutil

from support import MINI_ANSWER, Mini, TestCase, edit, llboot, llboot_json, output_of, scratch_folder, write


class Store(TestCase):
    def setUp(self):
        super().setUp()
        self.store = self.folder / "store"

    def another(self, *flags):
        return Mini(scratch_folder(), "--store", self.store, *flags)

    def stages_built(self, mini, *flags):
        return [step.split(".")[0] for step in mini.steps_run(*flags) if step.endswith(".build")]

    def entries(self, mini):
        return llboot_json("status", mini.work)["store"]["entries"]

    def test_another_toolchain_builds_only_its_last_stage(self):
        first, second = self.another(), self.another("--cpu", "x86-64-v2" if os.uname().machine == "x86_64" else "generic")
        self.assertEqual(self.stages_built(first), ["stage1", "stage2", "stage3"])
        shutil.rmtree(first.work / "stage1")
        shutil.rmtree(first.work / "stage2")
        self.assertEqual(self.stages_built(second), ["stage3"])
        self.assertEqual(second.steps_run(), [])
        manifest = second.manifest()
        self.assertEqual([stage["from_store"] for stage in manifest["stages"]], [True, True, False])
        self.assertEqual((manifest["compare"]["compared"], manifest["compare"]["different"]), (12, []))
        self.assertIn("stage2 of LLVM 22.9.9", llboot("status", second.work).stdout)
        self.assertEqual({path.suffix for path in self.store.rglob("*")} & {".o", ".ninja"}, set())
        self.assertEqual({path.stat().st_mode & 0o777 for path in self.store.iterdir()}, {0o700})

        self.assertEqual(second.steps_run("--only", "stage1.build"), ["stage1.configure", "stage1.build"])
        edit(second.source / "llvm/include/mini/Base.h", "= 100", "= 101")
        self.assertEqual(self.stages_built(second), ["stage1", "stage2", "stage3"])
        edit(second.source / "llvm/include/mini/Base.h", "= 101", "= 100")
        self.assertEqual(self.stages_built(second), ["stage3"])
        self.assertEqual([second.answer(stage) for stage in (1, 2, 3)], [MINI_ANSWER] * 3)

        write(self.store / "mine.txt", "mine")
        llboot("clean", "--store", self.store)
        self.assertEqual((os.listdir(self.store), self.entries(second)), (["mine.txt"], []))
        self.assertEqual(second.steps_run(), [])

    def test_an_entry_is_not_used_if_it_is_damaged_or_the_system_has_changed(self):
        header = write(self.folder / "extra.h", "#define EXTRA 0\n")

        def answer_of_a_new_build(built):
            mini = self.another("--stages", "2", "--until", "stage1.build")
            write(mini.source / "llvm/lib/Support/Gamma.cpp", f'#include "{header}"\nint gamma_ray() {{ return 3 + EXTRA; }}\n')
            self.assertEqual(self.stages_built(mini), built)
            return mini

        answer_of_a_new_build(["stage1"])
        (clang,) = self.store.glob("*/*/files/bin/clang")
        write(clang, clang.read_bytes()[:-1] + b"?")
        answer_of_a_new_build(["stage1"])
        restored = answer_of_a_new_build([])
        write(header, "#define EXTRA 1\n")
        self.assertEqual(answer_of_a_new_build(["stage1"]).answer(1), MINI_ANSWER + 1)
        restored.build()
        self.assertEqual(restored.answer(1), MINI_ANSWER + 1)

    def test_two_builds_at_once_and_the_limit(self):
        minis = [self.another("--stages", "2", "--until", "stage1.build") for _ in range(2)]
        builds = [mini.start() for mini in minis]
        self.assertEqual([build.wait() for build in builds], [0, 0])
        (entry,) = self.entries(minis[0])
        self.assertEqual(len(list(self.store.glob("*/*"))), 1)
        limit = ["--store-size", f"{entry['bytes'] * 1.5 / 2**20:.4f}M"]
        minis[0].build("--cmake", "stage1.CMAKE_CXX_FLAGS=-DOTHER", *limit)
        (newer,) = self.entries(minis[0])
        self.assertNotEqual(newer["key"], entry["key"])
        self.assertIn("more than store_size", minis[0].build("--store-size", "0.001M").stderr)

    def test_a_store_that_cannot_be_used_fails_no_build(self):
        write(self.store, "a file")
        self.assertIn("is not kept in the store", self.another("--stages", "2", "--until", "stage1.build").build().stderr)
        self.store.unlink()
        self.another("--stages", "2", "--until", "stage1.build").build()
        output_of("chmod", "-R", "o+rwX", self.store)
        self.assertEqual(self.stages_built(self.another("--stages", "2", "--until", "stage1.build")), ["stage1"])
