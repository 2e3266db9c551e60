"""What `submit` would ask of Slurm. cluster_slurm.py runs the jobs."""
import json
import subprocess

from support import TestCase, llboot, llboot_json


def jobs_for(*flags):
    script = llboot("submit", "--script", "--amdgpu", "none", *flags).stdout
    subprocess.run(["sh", "-n"], input=script, text=True, check=True)
    plan = json.loads(script.split("<<'PLAN'\n")[1].split("\nPLAN\n")[0])
    return plan, {job["name"]: job for job in plan["slurm"]}


class Submit(TestCase):
    def test_a_verdict_follows_lost_tests_and_an_install_only_a_pass(self):
        plan, jobs = jobs_for("--cuda", "8.0", "--slurm-gpu-partition", "a100", "--slurm-partition", "short", "--slurm-time", "01:00:00",
                              "--slurm-args=--comment=it's $(mine)", "--slurm-args=-C rome --qos=long")
        self.assertEqual({name: job["after"] for name, job in jobs.items()}, {
            "stage1": {}, "stage2": {"stage1": "afterok"}, "stage3": {"stage2": "afterok"}, "suites": {"stage3": "afterok"},
            "tests": {"suites": "afterok"}, "gpu-tests": {"suites": "afterok"},
            "verdict": {"suites": "afterok", "tests": "afterany", "gpu-tests": "afterany"},
            "install": {"suites": "afterok", "verdict": "afterok"}})
        self.assertEqual(sorted(jobs["tests"]["test"] + jobs["gpu-tests"]["test"]), sorted(plan["tests"]))
        self.assertEqual(jobs["gpu-tests"]["test"], ["offload"])
        self.assertEqual(plan["stages"][2]["cmake"]["LIBOMPTARGET_FORCE_NVIDIA_TESTS"], "ON")
        for name, job in jobs.items():
            place = {"--partition=a100", "--gres=gpu:1"} if name in ("gpu-tests", "install") else {"--partition=short"}
            self.assertLessEqual({"--time=60", "--comment=it's $(mine)", "-C", "rome", "--qos=long", *place}, set(job["sbatch"]))

    def test_a_job_takes_a_whole_node_or_what_the_recipe_says(self):
        self.assertLessEqual({"--exclusive", "--mem=0M"}, set(jobs_for()[1]["stage1"]["sbatch"]))
        self.assertLessEqual({"--cpus-per-task=32", "--mem=102400M", "--nodes=3"},
                             set(jobs_for("--jobs", 32, "--memory", "90G", "--slurm-nodes", 3)[1]["stage1"]["sbatch"]))

    def test_what_would_fail_in_the_queue_is_refused(self):
        for flags, cause in (("--slurm-time 240", "minutes to Slurm"), ("--slurm-time 60s", "2m or more"),
                             ("--distcc node[01-04]", "a range of hosts"), ("--slurm-args --qos=long", "--slurm-args=ARGUMENT"),
                             ("--cpu native", "whichever node"),
                             ("--cuda 8.0 --amdgpu gfx90a --slurm-gpu-partition gpu", "two makers")):
            self.assertIn(cause, llboot("submit", "--script", *flags.split(), code=2).stderr)

    def test_workers_add_to_ninja_s_jobs(self):
        plan = llboot_json("plan", "--jobs", 4, "--distcc", "one two:4000/8, 10.0.0.3/2:5000")
        self.assertEqual(plan["workers"], ["one:3632/4", "two:4000/8", "10.0.0.3:5000/2"])
        self.assertEqual({step["argv"][-1] for step in plan["steps"] if step["id"].endswith(".build")}, {"-j18"})
