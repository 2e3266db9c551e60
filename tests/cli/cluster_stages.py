"""Workers in stages 1 and 2 of a real bootstrap. `ci/cluster.sh --stages WORK` runs this on an overlay of WORK."""
import os
import shutil
import subprocess
from pathlib import Path

from cluster_distcc import Worker, objects_in, parts_in
from support import LLBOOT, TestCase, llboot, wait_for

# TableGen links none of them, so no header is generated again.
LIBRARIES = ["lib/IRReader", "lib/Linker", "lib/Option", "lib/Remarks", "tools/clang/lib/Edit", "tools/clang/lib/Rewrite"]


class RealStages(TestCase):
    def setUp(self):
        super().setUp()
        self.work = Path(os.environ["LLBOOT_TEST_WORK"])
        self.build = ["build", "--work", str(self.work), "--preset", "core", "--tests", "none", "--cuda", "none", "--amdgpu", "none", "--store", "off"]

    def objects(self, stage):
        return {path: content for library in LIBRARIES for path, content in objects_in(stage / library).items()}

    def remove_objects(self, stage):
        for path in self.objects(stage):
            path.unlink()

    def check(self, stage):
        flags = [*self.build, "--only", f"{stage.name}.build"]
        shutil.rmtree(stage / "llboot-pch", ignore_errors=True)  # a worker can use no precompiled header
        self.remove_objects(stage)
        llboot(*flags)
        local = self.objects(stage)
        self.assertGreaterEqual(len(local), len(LIBRARIES))

        self.remove_objects(stage)
        killed, survivor = Worker(self, self.work), Worker(self, self.work)
        with subprocess.Popen([LLBOOT, *flags, "--jobs", "1", "--distcc", f"{killed.address},{survivor.address}"],
                              stderr=subprocess.PIPE, text=True) as build:
            wait_for(killed.is_compiling, 600)
            killed.kill()
            errors = build.stderr.read()
        self.assertEqual(build.returncode, 0, errors)
        self.assertIn(f"the worker {killed.address} failed", errors)
        self.assertEqual([path for path, content in local.items() if path.read_bytes() != content], [])

        parts = [part for library in LIBRARIES for part in parts_in(stage / library)]
        remote = [part for part in parts if part["worker"]]
        self.assertTrue(any(len(part["members"]) > 1 for part in remote))
        print(f"{stage.name}: {len(local)} objects of {sum(len(part['members']) for part in parts)} files are equal; "
              f"workers did {len(remote)} of {len(parts)} compiles", flush=True)

    def test_objects_equal_local_ones_though_a_worker_is_killed(self):
        for name in "stage2", "stage1":  # in this order, stage 2 need not be configured again
            self.assertTrue((self.work / name / "bin/clang").exists(), f"{name} has not been built in {self.work}")
            self.check(self.work / name)
