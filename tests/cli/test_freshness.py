"""What is installed is what the inputs say, however they were changed."""
import hashlib
import json
import os
import shutil
import tarfile

from support import MINI_ANSWER, Mini, TestCase, diff_of, edit, llboot, output_of, wait_for, write

BASE = "llvm/include/mini/Base.h"
GAMMA = "llvm/lib/Support/Gamma.cpp"


def rewrite_unseen(path, old, new):
    """An edit that keeps the time stamp."""
    before = path.stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def put_back(path, content):
    """As a package manager or a backup does: with a time stamp of long ago."""
    os.utime(write(path, content), (1e9, 1e9))


class Freshness(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1")
        self.source = self.mini.source

    def gain(self, *flags, **options):
        """Builds, and gives how far the installed program's answer is from the usual one."""
        self.errors = self.mini.build(*flags, **options).stderr
        return int(output_of(self.mini.prefix / "bin/clang", "--answer")) - MINI_ANSWER

    def gamma_from(self, header):
        write(self.source / GAMMA, f"#include {header}\nint gamma_ray() {{ return 3 + EXTRA; }}\n")


class Source(Freshness):
    def test_changes_go_by_content(self):
        self.gain()
        original = (self.source / BASE).read_text()
        rewrite_unseen(self.source / BASE, "= 100", "= 200")
        self.assertEqual(self.gain(), 600)
        self.assertIn(f"again because {BASE} changed", self.errors)
        put_back(self.source / BASE, original)
        self.assertEqual(self.gain(), 0)
        (self.source / BASE).touch()
        write(self.source / "llvm/__pycache__/a.pyc", "")
        write(self.source / "build/CMakeCache.txt", "")
        self.assertEqual(self.mini.steps_run(), [])

    def test_a_patch_or_another_source_compiles_only_what_it_reaches(self):
        self.gain()
        before = self.mini.objects(1)
        other = shutil.copytree(self.source, self.folder / "other")
        write(other / GAMMA, "int gamma_ray() { return 4; }\n")
        patch = write(self.folder / "my.patch", diff_of("-u", self.source / GAMMA, other / GAMMA))
        for flags, gain in (["--patches", patch], 1), ([], 0):
            self.assertEqual(self.gain(*flags), gain)
            self.assertEqual(self.mini.rebuilt(1, before), ["Gamma.cpp.o"])
        self.mini.flags[1] = other
        self.assertEqual(self.gain(), 1)
        self.assertEqual(self.mini.rebuilt(1, before), ["Gamma.cpp.o"])

    def test_a_folder_that_is_a_link(self):
        headers = (self.source / "llvm/include").rename(self.folder / "headers")
        (self.source / "llvm/include").symlink_to("../../headers")
        self.gain()
        edit(headers / "mini/Base.h", "= 100", "= 101")
        self.assertEqual(self.gain(), 6)

    def test_a_new_header_hides_another(self):
        write(self.source / "llvm/include/extra.h", "#define EXTRA 1\n")
        self.gamma_from('"extra.h"')
        for flags in [], ["--ccache", "--ccache-store", self.folder / "ccache"]:
            (self.source / "llvm/lib/Support/extra.h").unlink(missing_ok=True)
            shutil.rmtree(self.mini.work, ignore_errors=True)
            self.assertEqual(self.gain(*flags), 1)
            put_back(self.source / "llvm/lib/Support/extra.h", "#define EXTRA 2\n")
            self.assertEqual(self.gain(*flags), 2)

    def test_a_changed_default_and_a_rule_that_is_gone(self):
        project = self.source / "llvm/CMakeLists.txt"
        original = project.read_text()
        rule = """
            set(EXTRA 1 CACHE STRING "")
            add_custom_command(OUTPUT made/extra.h COMMAND "${CMAKE_COMMAND}" -E copy extra.in made/extra.h DEPENDS extra.in)
            file(CONFIGURE OUTPUT extra.in CONTENT "#define EXTRA ${EXTRA}")
            target_sources(Support PRIVATE made/extra.h)"""
        original += 'target_include_directories(Support BEFORE PRIVATE "${CMAKE_BINARY_DIR}/made")'
        write(self.source / "llvm/include/extra.h", "#define EXTRA 7\n")
        self.gamma_from("<extra.h>")
        for text, gain in (original + rule, 1), (original + rule.replace("EXTRA 1", "EXTRA 2"), 2), (original, 7):
            write(project, text)
            self.assertEqual(self.gain(), gain)

    def test_errors_name_the_users_file(self):
        write(self.source / GAMMA, "int x = y;\n")
        self.assertIn(f"{self.source}/{GAMMA}:1:", self.mini.build(code=1).stderr)

    def test_an_edit_in_the_unpacked_archive_is_saved_and_undone(self):
        archive = self.folder / "llvm-22.9.9.tar.gz"
        with tarfile.open(archive, "w:gz") as packed:
            packed.add(self.source, "llvm-project")
        self.mini.flags[1] = archive
        self.mini.flags += ["--sha256", hashlib.sha256(archive.read_bytes()).hexdigest()]
        self.gain()
        tree = self.mini.work / "source/tree"
        rewrite_unseen(tree / BASE, "= 100", "= 200")
        write(tree / "llvm/my notes.txt", "mine\n")
        output_of("ninja", "-C", self.mini.work / "stage1", "clean")
        output_of("ninja", "-C", self.mini.work / "stage1")
        self.assertEqual(self.gain(), 0)
        (patch,) = self.mini.work.glob("edits/*.patch")
        self.assertIn(f"--patches {patch}", self.errors)
        self.assertEqual(self.gain("--patches", patch), 600)
        self.assertEqual((tree / "llvm/my notes.txt").read_text(), "mine\n")

        shutil.rmtree(tree / "llvm/lib")
        self.assertEqual(self.gain(), 0)
        shutil.rmtree(tree)
        self.assertEqual(self.gain("--patches", patch), 600)
        write(archive, archive.read_bytes() + b"\0")
        self.assertIn("and should have", self.mini.build("--patches", patch, code=1).stderr)

    def test_an_edit_in_the_tree_during_a_build_is_not_installed(self):
        self.mini.suite("clang", "Clang", {"a.test": f"RUN: echo >>{self.mini.work}/source/tree/{BASE}\n"})
        self.assertIn("during the build", self.mini.build("--tests", "clang", code=1).stderr)
        self.assertFalse(self.mini.prefix.exists())


class Outside(Freshness):
    def test_a_header(self):
        first, second = self.folder / "first", self.folder / "second"
        flags = ["--cmake", f"CMAKE_CXX_FLAGS=-I{first} -isystem {second}"]
        write(second / "lib/extra.h", "#define EXTRA 1\n")
        self.gamma_from("<lib/extra.h>")
        self.assertEqual(self.gain(*flags), 1)
        before = self.mini.objects(1)
        for folder, value in (second, 2), (first, 3):
            put_back(folder / "lib/extra.h", f"#define EXTRA {value}\n")
            self.assertEqual(self.gain(*flags), value)
            self.assertIn(f"because {folder}/lib/extra.h changed", self.errors)
            self.assertEqual(self.mini.rebuilt(1, before), ["Gamma.cpp.o"])
        (first / "lib/extra.h").touch()
        self.assertEqual(self.mini.steps_run(*flags), [])

    def test_a_header_that_changes_while_the_stage_is_built(self):
        header = write(self.folder / "extra.h", "#define EXTRA 1\n")
        newer = self.folder / "newer.h"
        put_back(newer, "#define EXTRA 2\n")
        self.gamma_from(f'"{header}"')
        with open(self.source / "llvm/CMakeLists.txt", "a") as project:
            project.write(f'add_custom_command(TARGET clang POST_BUILD COMMAND cp -p "{newer}" "{header}")\n')
        self.assertEqual(self.gain(), 2)

    def test_a_library_that_the_linker_finds(self):
        write(self.source / GAMMA, 'extern "C" int extra();\nint gamma_ray() { return 3 + extra(); }\n')
        edit(self.source / "llvm/CMakeLists.txt", "clang Core Support)\ntarget_c", f"clang Core Support -L{self.folder} -lextra)\ntarget_c")
        for value in 1, 2:
            output_of("gcc", "-fPIC", "-xc", "-c", "-", "-o", self.folder / "extra.o", input=f"int extra(void) {{ return {value}; }}")
            output_of("ar", "rcs", self.folder / "libextra.a", self.folder / "extra.o")
            os.utime(self.folder / "libextra.a", (1e9, 1e9))
            self.assertEqual(self.gain(), value)

    def test_a_variable(self):
        self.gamma_from("<extra.h>")
        for value in 1, 2:
            write(self.folder / f"{value}/extra.h", f"#define EXTRA {value}\n")
        for value in 1, 2:
            self.assertEqual(self.gain("--env", f"CPATH={self.folder}/{value}"), value)
        for value in 1, 2:
            self.assertEqual(self.gain("--keep-env", "CPATH", env={"CPATH": f"{self.folder}/{value}"}), value)

    def test_an_object_that_a_power_cut_left_half_written(self):
        gate = self.folder / "gate"
        with open(self.source / "llvm/CMakeLists.txt", "a") as project:
            project.write(f'add_custom_command(TARGET Core PRE_LINK VERBATIM COMMAND sh -c "test -e {gate} || (touch {gate}; sleep 600)")\n')
        with self.mini.start() as build:
            wait_for(gate.exists)
            build.kill()
        (broken,) = (self.mini.work / "stage1").rglob("Add.cpp.o")
        stamp = broken.stat()
        write(broken, bytes(stamp.st_size))
        os.utime(broken, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        visit = self.mini.work / "stage1/llboot-visit.json"
        stamp = visit.stat()
        write(visit, json.dumps({**json.loads(visit.read_text()), "boot": "an earlier one"}))
        os.utime(visit, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        before = self.mini.objects(1)
        self.assertEqual(self.gain(), 0)
        self.assertEqual([name for name in self.mini.rebuilt(1, before) if name in before], ["Add.cpp.o"])


class KeptWork(Freshness):
    def test_kept_results_do_not_outlive_their_environment(self):
        self.mini.suite("clang", "Clang", {"a.test": 'RUN: test "$TERM" != strict\n', "b.test": f"RUN: test -e {self.folder}/go || sleep 60\n"})
        flags = ["--tests", "clang", "--max-failed", 0, "--no-install"]
        self.mini.build(*flags, "--test-time-limit", 4, code=3)
        self.assertIn("a.test", next(self.mini.work.glob("tests/clang/kept-*")).read_text())
        write(self.folder / "go", "")
        self.assertIn("FAIL: Clang :: a.test", self.mini.build(*flags, "--env", "test.TERM=strict", code=3).stderr)

    def test_compare_does_not_trust_what_it_saw_of_another_source(self):
        mini = Mini(self.folder / "three", "--cmake", "MINI_FAULT=FAULT_MISCOMPILES", "--pch", "off", "--compare", "all", "--no-install")
        write(mini.source / GAMMA, "int gamma_ray() { return 3; }\n")
        mini.build()
        with open(mini.source / "llvm/lib/Core/Store.cpp", "a") as file:
            file.write("#ifdef MISCOMPILED\nint wrong;\n#endif\n")
        self.assertIn("Store.cpp.o", mini.build(code=3).stderr)

    def test_clean_keeps_the_users_files_wherever_they_are(self):
        self.mini.suite("clang", "Clang", {"a.test": "RUN: touch %t\n"})
        self.mini.build("--tests", "clang")
        work = self.mini.work
        names = ["source/mine/a.cpp", "logs/notes.txt", "tests/known.txt", "bin/run.sh", "stage1/try.c", "tests/clang/notes.txt"]
        mine = [write(work / name, "mine") for name in names]
        put_back(work / "stage1/CMakeFiles/old.txt", "mine")
        llboot("test", "--work", work)
        edit(work / "source/tree" / BASE, "= 100", "= 200")
        llboot("clean", "--work", work)
        self.assertEqual({path for path in work.rglob("*") if not path.is_dir()},
                         {*mine, work / "stage1/CMakeFiles/old.txt", work / "source/tree" / BASE})
