"""Real distcc workers on loopback. ci/cluster.sh runs these, and CI does not."""
import json
import os
import shutil
import signal
import subprocess

from support import (LLBOOT, MINI_ANSWER, Mini, TestCase, edit, llboot, llboot_json, output_of, real_source,
                     script, wait_for, write)


def family_of(pid):
    pairs = [tuple(map(int, line.split())) for line in output_of("ps", "-eo", "pid=,ppid=").splitlines()]
    family = [pid]
    for member in family:
        family += [child for child, parent in pairs if parent == member]
    return family


class Worker:
    def __init__(self, test, work, allow="127.0.0.1", wrapper=()):
        self.process = subprocess.Popen(
            [*wrapper, LLBOOT, "worker", "--work", work, "--allow", allow, "--port", "0", "--jobs", "1"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env={**os.environ, "TMPDIR": test.folder})
        test.addCleanup(self.process.communicate)
        test.addCleanup(self.process.terminate)
        self.address = self.process.stdout.readline().split()[1]

    def is_compiling(self):
        return len(family_of(self.process.pid)) > 3  # itself, two of distccd, and llboot-remote

    def kill(self):
        for pid in family_of(self.process.pid):
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                pass


def parts_in(folder):
    return [part for path in folder.rglob("*.o.llboot") for part in json.loads(path.read_text())["parts"]]


def objects_in(folder):
    return {path.with_suffix(""): path.with_suffix("").read_bytes() for path in folder.rglob("*.o.llboot")}


class Workers(TestCase):
    def test_three_stages_equal_local_ones_and_an_error_is_the_file_s_own(self):
        mini = Mini(self.folder, "--compare", "all", "--pch", "off", "--no-install")
        mini.build()
        local = objects_in(mini.work)
        shutil.rmtree(mini.work)
        workers = [Worker(self, mini.work).address for _ in range(2)]
        mini.build("--distcc", ",".join(workers))
        self.assertTrue(objects_in(mini.work) == local)
        for stage in 1, 2, 3:
            self.assertTrue(any(part["worker"] for part in parts_in(mini.work / f"stage{stage}")))
        self.assertTrue(any(part["worker"] and len(part["members"]) > 1 for part in parts_in(mini.work)))
        self.assertEqual(mini.steps_run(), [])

        edit(mini.source / "llvm/include/mini/Base.h", "100", "misspelled")
        self.assertRegex(mini.build("--distcc", ",".join(workers), code=1).stderr, "Base.h:4:.*misspelled")

    def refusal_by(self, mini, worker, *flags):
        errors = mini.build("--distcc", worker, "--stages", "1", "--no-install", *flags).stderr
        self.assertEqual(mini.answer(1), MINI_ANSWER)
        self.assertFalse(any(part["worker"] for part in parts_in(mini.work)))
        shutil.rmtree(mini.work)
        return errors

    def test_a_worker_serves_only_its_build_and_its_host(self):
        mini = Mini(self.folder)
        self.assertIn("it serves another build", self.refusal_by(mini, Worker(self, self.folder / "other").address))
        self.assertIn("failed, so others", self.refusal_by(mini, Worker(self, mini.work, allow="127.0.0.3").address))

    def test_a_worker_runs_no_other_command(self):
        worker = Worker(self, self.folder / "work")
        source = write(self.folder / "a.i", "int a;\n")
        for command, answer in ("gcc", "failed to distribute"), ("llboot-remote", "it compiles only for llboot"):
            shutil.rmtree(self.folder / "lock", ignore_errors=True)  # distcc avoids a host that has failed
            result = subprocess.run(
                ["distcc", command, "-c", source, "-o", self.folder / "a.o"], text=True, capture_output=True,
                env={**os.environ, "DISTCC_HOSTS": worker.address, "DISTCC_DIR": self.folder, "DISTCC_FALLBACK": "0",
                     "DISTCC_SKIP_LOCAL_RETRY": "1"}, timeout=60)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(answer, result.stderr)
            self.assertFalse((self.folder / "a.o").exists())

    def test_a_worker_with_another_compiler_at_that_path_is_left_out(self):
        mini = Mini(self.folder)
        for name in "gcc", "g++":
            script(self.folder / "here" / name, f'exec /usr/bin/{name} "$@"')
            script(self.folder / "there" / name, f'exec /usr/bin/{name} -Dbase=wrong "$@"')
        other_node = ["unshare", "--map-current-user", "--keep-caps", "--mount", "sh", "-ec",
                      'mount -n --bind "$0/there" "$0/here"; exec "$@"', self.folder]
        worker = Worker(self, mini.work, wrapper=other_node)
        self.assertIn("is not the same as the first node's", self.refusal_by(mini, worker.address, "--host-cc", self.folder / "here/gcc"))

    def test_a_miss_of_ccache_goes_to_a_worker(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--ccache-store", self.folder / "store")
        worker = Worker(self, mini.work).address
        mini.build("--distcc", worker)
        self.assertTrue(any(part["worker"] for part in parts_in(mini.work)))
        shutil.rmtree(mini.work)
        mini.build("--distcc", worker)
        self.assertTrue(all(part["cached"] for part in parts_in(mini.work)))


class RealLibraries(TestCase):
    """LLBOOT_TEST_HOST_CC names other compilers, such as a stage 1's clang."""

    def test_objects_equal_local_ones_though_a_worker_is_killed(self):
        work = self.folder / "work"
        batches = [f"lib/{name}/CMakeFiles/LLVM{name}.dir/Unity/unity_0_cxx.cxx.o"  # each a whole library
                   for name in ("Demangle", "FileCheck", "LineEditor", "Option", "TableGen", "WindowsManifest")]
        for compiler in os.environ.get("LLBOOT_TEST_HOST_CC", "gcc clang-22").split():
            flags = ["build", "--source", str(real_source()), "--work", str(work), "--preset", "minimal", "--no-install", "--tests", "none",
                     "--host-cc", compiler, "--batch", "all", "--pch", "off", "--target", ",".join(batches)]
            llboot(*flags)
            local = objects_in(work)
            self.assertEqual(len(local), len(batches))
            shutil.rmtree(work)
            workers = [Worker(self, work) for _ in range(2)]
            argv = [LLBOOT, *flags, "--jobs", "1", "--distcc", ",".join(worker.address for worker in workers)]
            with subprocess.Popen(argv, stderr=subprocess.DEVNULL) as build:
                wait_for(workers[0].is_compiling, 600)
                workers[0].kill()
            self.assertEqual(build.returncode, 0)
            self.assertIn(f"the worker {workers[0].address} failed", (work / "logs/build.log").read_text())
            self.assertEqual([path for path, content in local.items() if path.read_bytes() != content], [])
            (stage,) = llboot_json("report", work)["stages"]
            print(f"{compiler}: {len(local)} objects of {stage['files']} files are equal; workers did {stage['on_workers']} of "
                  f"{stage['compiles']} compiles", flush=True)
            self.assertGreater(stage["on_workers"], 0)
            shutil.rmtree(work)
