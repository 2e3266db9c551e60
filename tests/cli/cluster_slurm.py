"""A real Slurm cluster of two nodes on loopback. ci/cluster.sh starts it and runs these; CI does not."""
import json
import time

from support import MINI_ANSWER, Mini, TestCase, llboot, llboot_json, output_of, real_source, tests_of, wait_for, write

SLICES = {"LLBOOT_SLICE_TESTS": 3}


def submit(*flags, **options):
    return dict(line.split() for line in llboot("submit", *flags, **options).stdout.splitlines())


def finish(work, seconds=600, pause=1):
    deadline = time.monotonic() + seconds
    while (status := llboot_json("status", work))["slurm_jobs"]:
        assert time.monotonic() < deadline, status
        time.sleep(pause)
    return status["state"]


def logs_of(work):
    return "".join(f"\n== {path.name}\n{path.read_text()}" for path in sorted(work.glob("logs/slurm-*.log")))


class Jobs(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--tests", "clang,lld", "--jobs", "1", "--max-failed", "1", "--slurm-test-jobs", "2")
        self.mini.move_work(self.folder / "a (new) work")
        self.tally = self.folder / "tally"
        self.tests = {f"{i}.test": f"RUN: basename '%s' >> {self.tally}\n" for i in range(8)}
        self.mini.suite("clang", "Clang", self.tests)
        self.mini.suite("lld", "lld", tests_of(passing=2, fail=1))

    def assert_ends(self, state):
        self.assertEqual(finish(self.mini.work), state, logs_of(self.mini.work))

    def test_three_stages_on_two_nodes_each(self):
        flags = self.mini.arguments("--slurm-nodes", 2)
        self.assertEqual(list(submit(*flags, env=SLICES)), ["stage1", "stage2", "stage3", "suites", "tests", "verdict"])
        self.assertRegex(llboot("status", self.mini.work).stdout, r"verdict +\d+ +pending")
        for command in "build", "submit", "clean":
            self.assertIn("scancel", llboot(command, *flags, code=1).stderr)
        self.assert_ends("finished")
        self.assertEqual(int(output_of(self.mini.prefix / "bin/clang", "--answer")), MINI_ANSWER)
        self.assertEqual(sorted(self.tally.read_text().split()), sorted(self.tests))
        report = llboot_json("report", self.mini.work)
        self.assertEqual([report["tests"][key] for key in ("verdict", "total", "failed")], ["pass", 11, 1])
        self.assertTrue(all(stage["on_workers"] for stage in report["stages"]), report["stages"])
        self.assertEqual(json.loads((self.mini.work / "launcher.json").read_text())["workers"], [])
        for job in 0, 1:
            self.assertIn("slice", (self.mini.work / f"logs/slurm-tests-{job}.log").read_text())
        self.assertEqual(submit(*flags), {})
        self.assertEqual(self.mini.steps_run("--slurm-nodes", 2), [])

    def test_a_lost_slice_makes_the_verdict_incomplete_and_only_it_runs_again(self):
        gate = self.folder / "gate"
        self.tests["1.test"] = f"RUN: test -e {gate} || (touch {gate}; sleep 600)\n"
        self.mini.suite("clang", "Clang", self.tests)
        flags = self.mini.arguments("--stages", 1, "--tests", "-lld")
        ids = submit(*flags, env=SLICES)
        wait_for(gate.exists)
        output_of("scancel", f"{ids['tests']}_1")
        self.assert_ends("failed")
        self.assertRegex(logs_of(self.mini.work), "(?s)slice 2 of clang, with 3 tests, is lost.*verdict: incomplete|verdict: incomplete.*is lost")
        self.assertFalse(self.mini.prefix.exists())

        self.assertEqual(list(submit(*flags, env=SLICES)), ["suites", "tests", "verdict"])
        self.assert_ends("finished")
        runs = self.tally.read_text().split()
        self.assertEqual([runs.count(f"{i}.test") for i in range(8) if i % 3 != 1], [1] * 5)

    def test_the_script_queues_the_same_and_a_failed_stage_cancels_the_rest(self):
        write(self.mini.source / "llvm/lib/Core/Broken.cpp", "broken")
        script = write(self.folder / "submit.sh", llboot("submit", *self.mini.arguments("--script")).stdout)
        self.assertFalse(self.mini.work.exists())
        self.assertEqual(len(output_of("sh", script).splitlines()), 6)
        self.assert_ends("failed")
        self.assertEqual([path.name for path in self.mini.work.glob("logs/slurm-*")], ["slurm-stage1.log"])
        self.assertIn("Broken.cpp", logs_of(self.mini.work))

    def test_a_job_that_slurm_refuses_leaves_none(self):
        errors = llboot("submit", *self.mini.arguments("--slurm-test-jobs", 4000), code=1).stderr
        self.assertIn("did not take the job tests", errors)
        self.assertNotEqual(finish(self.mini.work, 30), "finished")
        self.assertFalse((self.mini.work / "stage2").exists())


class TimeLimits(TestCase):
    def test_a_job_that_can_finish_nothing_is_not_requeued_for_ever(self):
        mini = Mini(self.folder, "--stages", "1", "--tests", "clang", "--jobs", "1", "--slurm-time", "2m", "--slurm-test-jobs", "2")
        mini.suite("clang", "Clang", {"0.test": "RUN: true\n", "1.test": "RUN: true\n", "2.test": "RUN: true\n", "3.test": "RUN: sleep 500\n"})
        submit(*mini.arguments(), env={"LLBOOT_SLICE_TESTS": 1})
        self.assertEqual(finish(mini.work), "failed")
        self.assertRegex((mini.work / "logs/slurm-tests-1.log").read_text(), "(?s)back into the queue.*finishes nothing")
        self.assertEqual((mini.work / "logs/slurm-tests-0.log").read_text().count("starts on"), 1)


class RealRuntimes(TestCase):
    def test_through_a_requeue_to_the_verdict(self):
        """The GPU partition has no GPU, so offload's tests run on the host there."""
        work, prefix = self.folder / "work", self.folder / "prefix"
        ids = submit("--source", real_source(), "--work", work, "--prefix", prefix, "--preset", "runtimes", "--cuda", "8.0", "--amdgpu", "none",
                     "--cmake", "LIBOMPTARGET_FORCE_NVIDIA_TESTS=OFF", "--jobs", "2", "--memory", "3G", "--slurm-time", "2m",
                     "--slurm-gpu-partition", "gpu", "--slurm-test-jobs", "2", env={"LLBOOT_SLICE_TESTS": 150})
        self.assertEqual(list(ids), ["stage1", "suites", "tests", "gpu-tests", "verdict", "install"])
        for name in "tests", "gpu-tests", "install":  # on a busy machine, a slice takes longer than the build's limit
            output_of("scontrol", "update", f"JobId={ids[name]}", "TimeLimit=40")
        self.assertEqual(finish(work, 3000, pause=20), "finished", logs_of(work))
        self.assertIn("back into the queue", (work / "logs/slurm-stage1.log").read_text())
        tests = llboot_json("status", prefix)["tests"]
        self.assertEqual(tests["verdict"], "pass")
        print(f"{logs_of(work).count('back into the queue')} requeues; {tests['total']} tests, {tests['known']} known failures", flush=True)
