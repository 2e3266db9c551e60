"""The real ccache, on the miniature project."""
import hashlib
import shutil
from pathlib import Path

from support import MINI_ANSWER, Mini, TestCase, edit, llboot_json, write


class Cache(TestCase):
    def setUp(self):
        super().setUp()
        self.store = self.folder / "store"
        self.mini = Mini(self.folder, "--ccache-store", self.store, "--no-install")

    def build_anew(self, name, *flags, **options):
        """Returns (hits, compiles) for each stage."""
        self.mini.move_work(self.folder / name)
        self.mini.build(*flags, **options)
        self.report = llboot_json("report", self.mini.work)
        return [(stage["cached"], stage["compiles"]) for stage in self.report["stages"]]

    def test_a_new_work_directory_compiles_only_to_compare(self):
        # Unpacked, the source is inside the work directory, and its paths differ too.
        edit(self.mini.source / "llvm/include/mini/Base.h", "#endif", "[[gnu::used]] static const char where[] = __FILE__;\n#endif")
        archive = shutil.make_archive(self.folder / "llvm-22.9.9", "gztar", self.folder, "source")
        flags = ["--source", archive, "--sha256", hashlib.sha256(Path(archive).read_bytes()).hexdigest(), "--compare", "all"]
        first = self.build_anew("first", *flags)
        self.assertEqual([hits for hits, _ in first], [0, 0, 0])
        self.assertEqual(self.build_anew("and the/second", *flags), [(count, count) for _, count in first])
        self.assertTrue(self.report["stages"][2]["with_pch"])
        self.assertEqual(list(self.mini.work.rglob("*.pch")), [])
        self.assertEqual([self.mini.answer(stage) for stage in (1, 2, 3)], [MINI_ANSWER] * 3)
        self.assertEqual(self.report["compare"]["compared"], first[2][1])

        fault = ["--cmake", "MINI_FAULT=FAULT_MISCOMPILES"]
        self.build_anew("first", *flags, *fault, code=3)
        self.assertEqual(*self.build_anew("and the/second", *flags, *fault, code=3)[2])
        self.assertTrue(self.report["compare"]["different"])

    def test_another_header_or_compiler_is_a_miss(self):
        one_stage = ["--stages", "1", "--host-cc", "clang-22", "--batch", "all"]
        self.build_anew("first", *one_stage)
        ((hits, compiles),) = self.build_anew("second", *one_stage)
        self.assertEqual(hits, compiles)
        edit(self.mini.source / "llvm/include/mini/Base.h", "100", "200")
        self.mini.build(*one_stage)
        self.assertEqual(self.mini.answer(1), MINI_ANSWER + 600)
        masquerade = ["--host-cc", "/usr/lib/ccache/gcc", "--env", f"CCACHE_DIR={self.store}"]
        self.assertEqual(self.build_anew("third", "--stages", "1", "--batch", "all", *masquerade)[0][0], 0)

    def test_a_store_that_fails_costs_only_time(self):
        write(self.store, "not a folder")
        self.assertEqual(self.build_anew("work", "--stages", "1")[0][0], 0)
        self.assertEqual(self.mini.answer(1), MINI_ANSWER)
