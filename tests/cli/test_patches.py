"""Patches, as git and diff write them and as people save them."""
import gzip
import os
import shutil
from pathlib import Path

from support import ROOT, TestCase, diff_of, edit, llboot, output_of, write


def contents(folder):
    return {str(path.relative_to(folder)): os.readlink(path) if path.is_symlink() else (path.read_bytes(), os.access(path, os.X_OK))
            for path in folder.rglob("*") if ".git" not in path.parts and (path.is_symlink() or path.is_file())}


class Patches(TestCase):
    def setUp(self):
        super().setUp()
        self.old = shutil.copytree(ROOT / "tests/mini", self.folder / "old")
        for name, text in {"llvm/empty": "", "llvm/gone.txt": "a\n", "llvm/with space.txt": "a\n", "llvm/run.sh": "true\n"}.items():
            write(self.old / name, text)
        self.new = shutil.copytree(self.old, self.folder / "new")
        self.git("init", "-q")
        self.commit()

    def git(self, *arguments):
        return output_of("git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", *arguments, cwd=self.new)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Change it\n\n--- a line\n+++ that looks like a header")

    def fetch(self, *patches, **options):
        files = [write(self.folder / f"{number}.patch", patch) for number, patch in enumerate(patches)]
        return llboot("fetch", "--source", self.old, "--work", self.folder / "work", *[f"--patches={file}" for file in files], **options)

    def assert_applies(self, *patches):
        self.assertEqual(contents(Path(self.fetch(*patches).stdout.strip())), contents(self.new))
        self.assertEqual(contents(Path(self.fetch().stdout.strip())), contents(self.old))

    def change_text(self):
        edit(self.new / "llvm/include/mini/Base.h", "= 100", "= 200")
        write(self.new / "llvm/with space.txt", "b\n")
        write(self.new / "llvm/new/dé\"jà.txt", "new\n")
        (self.new / "llvm/gone.txt").unlink()

    def test_all_that_git_writes(self):
        self.change_text()
        (self.new / "llvm/lib/Core/Add.cpp").rename(self.new / "llvm/lib/Sum.cpp")
        (self.new / "llvm/empty").unlink()
        (self.new / "llvm/run.sh").chmod(0o755)
        (self.new / "llvm/link").symlink_to("run.sh")
        self.commit()
        for arguments in [], ["--no-prefix"], ["--src-prefix=x/y/", "--dst-prefix=z/y/"], ["--no-renames"]:
            with self.subTest(arguments):
                self.assert_applies(self.git("diff", *arguments, "HEAD~"))
        write(self.new / "blank", "")
        edit(self.new / "llvm/lib/Sum.cpp", "return", "return 1 +")
        self.commit()
        self.assert_applies(self.git("format-patch", "--stdout", "HEAD~2"))
        self.assert_applies(self.git("diff", "HEAD~2", "HEAD~"), self.git("diff", "HEAD~"))

    def test_a_binary_file(self):
        write(self.new / "llvm/data.bin", bytes(range(256)))
        self.commit()
        self.assert_applies(self.git("format-patch", "--stdout", "HEAD~"))
        self.assertIn("git diff --binary", self.fetch(self.git("diff", "HEAD~"), code=2).stderr)

    def test_diff_at_any_level(self):
        self.change_text()
        self.assert_applies(diff_of("-ruN", "-x.git", "old", "new", cwd=self.folder))
        self.assert_applies(diff_of("-ruN", "-x.git", self.old, self.new))

    def test_as_people_save_them(self):
        shutil.copy(self.new / "llvm/run.sh", self.new / "llvm/run.sh.orig")
        write(self.new / "llvm/run.sh", "false\n")
        patch = diff_of("-u", "llvm/run.sh.orig", "llvm/run.sh", cwd=self.new)
        (self.new / "llvm/run.sh.orig").unlink()
        for saved in (patch, patch.replace(b"\n", b"\r\n"), patch.decode().encode("utf-8-sig"), patch.decode().encode("utf-16"),
                      gzip.compress(patch), patch.rstrip(), patch.replace(b"\t", b"  ")):
            with self.subTest(saved):
                self.assert_applies(saved)

    def test_nothing_is_written_outside_the_tree(self):
        (self.old / "llvm/inside").symlink_to("lib")
        for name, code in ("llvm/../../../../escaped", 1), ("llvm/inside/escaped", 2):
            self.fetch(f"--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+x\n", code=code)
        self.assertEqual([path for path in self.folder.rglob("escaped") if "patching" not in path.parts], [])
        self.assertIn("not a unified diff", self.fetch("Dear all,\n", code=2).stderr)
