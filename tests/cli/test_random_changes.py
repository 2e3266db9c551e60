"""After any series of changes, the install equals a fresh build's.

LLBOOT_CHANGES sets their number, and LLBOOT_SEED the series."""
import hashlib
import os
import random
import shutil
import tarfile

from support import Mini, TestCase, diff_of, write


class Changes:
    """Each method that starts with `change_` is one kind of change."""

    def __init__(self, folder, chooser):
        self.folder, self.chooser = folder, chooser
        self.mini = Mini(folder, "--stages", "1")
        self.outside = write(folder / "a/outside.h", "#define OUTSIDE 1\n")
        write(folder / "b/outside.h", "#define OUTSIDE 2\n")
        write(self.mini.source / "llvm/include/extra.h", "#define EXTRA 0\n")
        write(self.mini.source / "llvm/lib/Support/Gamma.cpp",
              '#include "extra.h"\n#include <outside.h>\nint gamma_ray() { return EXTRA + OUTSIDE + VARIABLE; }\n')
        self.sources = [self.mini.source, shutil.copytree(self.mini.source, folder / "second")]
        self.archive, self.backups, self.patches = None, [], []
        self.variables = {"--env": f"CPATH={folder}/a", "--cmake": "CMAKE_CXX_FLAGS=-DVARIABLE=1"}

    @property
    def source(self):
        return self.sources[0]

    def number(self):
        return self.chooser.randrange(1000, 10000)

    def flags(self):
        self.mini.flags[1] = self.archive or self.source
        checksum = ["--sha256", hashlib.sha256(self.archive.read_bytes()).hexdigest()] if self.archive else []
        return [*checksum, *(word for pair in self.variables.items() for word in pair), *(f"--patches={patch}" for patch in self.patches)]

    def spares(self):
        """The files that nothing calls, which may come and go."""
        return sorted([*self.source.glob("llvm/lib/*/Spare*.cpp"), *self.source.glob("llvm/lib/Support/extra.h")])

    def store(self, path, text):
        """With a new time stamp, the one that it had, or an old one."""
        times = [None, (10**18, 10**18)] + ([(path.stat().st_atime_ns, path.stat().st_mtime_ns)] if path.exists() else [])
        if path.exists():
            self.backups.append((path, path.read_text()))
        write(path, text)
        chosen = self.chooser.choice(times)
        if chosen:
            os.utime(path, ns=chosen)

    def change_edit(self):
        name, text = self.chooser.choice([
            ("llvm/include/extra.h", "#define EXTRA {}\n"),
            ("llvm/lib/Support/extra.h", "#define EXTRA {}\n"),
            ("llvm/include/mini/Base.h", "#pragma once\nconstexpr int base = {};\n"),
            ("llvm/lib/Core/Spare.cpp", "int spare_{}() {{ return 0; }}\n"),
        ])
        self.store(self.source / name, text.format(self.number()))

    def change_edit_outside(self):
        self.store(self.outside, f"#define OUTSIDE {self.number()}\n")

    def change_edit_the_tree(self):
        write(self.mini.work / "source/tree/llvm/include/extra.h", f"#define EXTRA {self.number()}\n")

    def change_put_back(self):
        if self.backups:
            self.store(*self.backups.pop(self.chooser.randrange(len(self.backups))))

    def change_rename(self):
        for path in self.spares()[:1]:
            path.rename(self.source / "llvm/lib" / self.chooser.choice(["Core", "Support"]) / f"Spare{self.number()}.cpp")

    def change_delete(self):
        if self.spares():
            self.chooser.choice(self.spares()).unlink()

    def change_patch(self):
        name = self.chooser.choice(["Add", "Call", "Load"])
        old = self.source / f"llvm/lib/Core/{name}.cpp"
        new = write(self.folder / f"patched/llvm/lib/Core/{name}.cpp", f"{old.read_text()}int patched_{name} = {self.number()};\n")
        patch = write(self.folder / f"{name}.patch", diff_of("-u", old, new))
        self.patches = [*(other for other in self.patches if other != patch), patch]

    def change_unpatch(self):
        if self.patches:
            self.patches.remove(self.chooser.choice(self.patches))

    def change_switch_source(self):
        self.sources.reverse()
        self.archive = self.folder / "llvm-22.9.9.tar" if self.chooser.random() < 0.3 else None
        if self.archive:
            with tarfile.open(self.archive, "w") as archive:
                archive.add(self.source, "llvm-project")

    def change_variable(self):
        self.variables.update(self.chooser.choice([{"--env": f"CPATH={self.folder}/{self.chooser.choice('ab')}"},
                                                   {"--cmake": f"CMAKE_CXX_FLAGS=-DVARIABLE={self.number()}"}]))


def installed(prefix):
    return {str(path.relative_to(prefix)): hashlib.sha256(path.read_bytes()).hexdigest()
            for folder in ("bin", "lib") for path in (prefix / folder).iterdir()}


class RandomChanges(TestCase):
    def test_the_install_equals_a_fresh_builds(self):
        chooser = random.Random(int(os.environ.get("LLBOOT_SEED", 24)))
        changes = Changes(self.folder, chooser)
        kinds = [name for name in dir(changes) if name.startswith("change_")]
        changes.mini.build(*changes.flags())
        history = []
        while len(history) < int(os.environ.get("LLBOOT_CHANGES", len(kinds))):
            for kind in chooser.sample(kinds, len(kinds)):
                history.append(kind)
                getattr(changes, kind)()
                changes.mini.build(*changes.flags(), "--until", "install")
                fresh = Mini(self.folder / "fresh", "--stages", "1")
                fresh.flags[1] = changes.mini.flags[1]
                fresh.build(*changes.flags(), "--until", "install")
                self.assertEqual(installed(changes.mini.prefix), installed(fresh.prefix), f"change {len(history)}: {history[-10:]}")
                shutil.rmtree(self.folder / "fresh")
