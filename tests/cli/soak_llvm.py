"""Faults on real LLVM libraries and a really full disk. ci/soak.sh runs these, and CI does not."""
import random
import shutil
import subprocess

from support import (LLBOOT, MINI_ANSWER, Mini, TestCase, llboot, obey_signals, output_of, real_source)
from test_kills import interrupt, step_times


class RealLibrary(TestCase):
    def test_ten_kills_change_no_byte(self):
        work = self.folder / "work"
        flags = ["build", "--source", str(real_source()), "--work", str(work), "--preset", "minimal", "--no-install",
                 "--tests", "none", "--host-cc", "clang-22", "--batch", "all", "--target", "LLVMTableGen"]

        def libraries():
            return {path.name: path.read_bytes() for path in work.glob("stage1/lib/*.a")}

        def start():
            return subprocess.Popen([LLBOOT, *flags], stderr=subprocess.DEVNULL, preexec_fn=obey_signals)

        llboot(*flags)
        unbroken, times = libraries(), step_times(work)
        times["stage1.target"] /= 8  # so that eight kills fit into it
        self.assertEqual(sorted(unbroken), ["libLLVMDemangle.a", "libLLVMSupport.a", "libLLVMTableGen.a"])
        shutil.rmtree(work)

        chooser = random.Random(7)
        for step in ["stage1.configure"] * 2 + ["stage1.target"] * 8:
            self.assertTrue(interrupt(start, work, times, step, chooser))
        kept = len(list(work.rglob("*.o.llboot")))
        llboot(*flags)
        self.assertGreater(kept, 0)
        self.assertTrue(libraries() == unbroken)
        print(f"10 kills; {kept} of {len(list(work.rglob('*.o.llboot')))} objects were kept through them", flush=True)


class FullDisk(TestCase):
    """Needs a mount namespace of its own."""

    def test_a_build_resumes_wherever_the_disk_fills(self):
        mini = Mini(self.folder)
        mini.move_work(self.folder / "disk/work")
        disk = mini.work.parent
        disk.mkdir()
        output_of("mount", "-t", "tmpfs", "-o", "size=64g", "tmpfs", disk)
        self.addCleanup(output_of, "umount", disk)
        mini.build("--until", "compare")  # doctor counts only the stages that are not begun
        whole = shutil.disk_usage(disk).used
        for stage in 1, 2, 3:
            for path in (mini.work / f"stage{stage}").iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        (mini.work / "journal.jsonl").unlink()

        stops, size = 0, shutil.disk_usage(disk).used
        while True:
            size += max(40_000, (size - whole) // 2)  # precompiled headers need more room for a while
            self.assertLess(size, 40 * whole)
            output_of("mount", "-o", f"remount,size={size}", disk)
            result = mini.build(code=None)
            if result.returncode == 0:
                break
            self.assertIn(str(disk), result.stderr)
            self.assertRegex(result.stderr, "is full|No space left|has only 0 MiB")
            stops += 1
        self.assertGreater(stops, 10)
        self.assertEqual([mini.answer(stage) for stage in (1, 2, 3)], [MINI_ANSWER] * 3)
        print(f"the disk was full {stops} times", flush=True)
