"""`report --cores`: recorded times under the rules of Ninja and the budget."""
import json
import os

from support import Mini, TestCase, llboot, llboot_json, script, tests_of, write


class Replay(TestCase):
    def built(self, folder, edges):
        """A folder as Ninja leaves it, from {output: (seconds, rule and inputs)}."""
        write(folder / "build.ninja", "".join(f"build {output}: {rest}\n" for output, (_, rest) in edges.items()))
        write(folder / ".ninja_log", "# ninja log v5\n" + "".join(f"0\t{seconds * 1000}\t0\t{output}\t0\n" for output, (seconds, _) in edges.items()))

    def record(self, name, header=None, **fields):
        parts = [{"source": "a.cpp", "members": ["a.cpp"], "precompiled": header}]
        write(self.folder / f"{name}.llboot", json.dumps({"llboot": "compile", "format": 1, "argv": ["cc"], "parts": parts, **fields}))

    def replay(self, cores, *flags, ninja="1.11.1"):
        script(self.folder / "bin/ninja", f"echo {ninja}")
        return llboot_json("report", self.folder, "--cores", cores, *flags, env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"})

    def test_jobs_wait_for_inputs_cores_memory_and_headers(self):
        compiles = {f"{name}.o": (seconds, "CXX || made.inc") for name, seconds in dict(a=60, b=60, c=60, d=120).items()}
        self.built(self.folder, {"made.inc": (10, "CUSTOM_COMMAND"), **compiles, "program": (20, "LINK a.o b.o c.o d.o"),
                                 "unasked.o": (999, "CXX"), "all": (0, "phony program")})
        self.assertEqual([self.replay(cores)["seconds"] for cores in (1, 2, 64)], [330, 210, 150])
        self.assertEqual([(job["job"], job["waited"], job["seconds"]) for job in self.replay(2)["critical_path"]],
                         [("made.inc", 0, 10), ("d.o", 60, 120), ("program", 0, 20)])
        for name in compiles:
            self.record(name, peak_memory=3 << 30)
        self.assertEqual([self.replay(64, "--memory", size)["seconds"] for size in ("1G", "7G", "12G")], [330, 210, 150])
        self.record("a.o", "all.h", header_seconds=30)
        self.record("d.o", "all.h", waited_seconds=100)
        self.record("c.o", "all.h")
        self.assertEqual(self.replay(64)["seconds"], 10 + 30 + 60 + 20)

    def test_the_parts_of_a_batch_compile_side_by_side(self):
        self.built(self.folder, {"batch.o": (999, "CXX"), "all": (0, "phony batch.o")})
        self.record("batch.o", cpu_seconds=71, parts=[{"source": "a.cpp", "members": ["a.cpp"], "seconds": seconds} for seconds in (30, 40)])
        self.assertEqual([self.replay(cores)["seconds"] for cores in (1, 2)], [71, 41])

    def test_the_order_is_that_of_the_installed_ninja(self):
        self.built(self.folder, {"a.o": (10, "CXX"), "b.o": (10, "CXX"), "c.o": (10, "CXX"), "program": (10, "LINK c.o"),
                                 "all": (0, "phony a.o b.o program")})
        self.assertEqual([self.replay(2, ninja=version)["seconds"] for version in ("1.11.1", "1.12.1")], [30, 20])

    def test_the_runtimes_use_every_core_but_take_turns(self):
        nested = {f"runtimes/{name}-stamps/{name}-build": (999, "CUSTOM_COMMAND\n  pool = console") for name in ("host", "gpu")}
        self.built(self.folder, {**nested, "all": (0, f"phony {' '.join(nested)}")})
        for name in "host", "gpu":
            self.built(self.folder / f"runtimes/{name}-bins", {"a.o": (10, "CXX"), "b.o": (10, "CXX"), "all": (0, "phony a.o b.o")})
        self.assertEqual([self.replay(cores)["seconds"] for cores in (1, 64)], [40, 20])

    def test_a_build_with_every_step_and_test(self):
        mini = Mini(self.folder, "--tests", "clang,lld")
        mini.suite("clang", "Clang", tests_of(passing=8))
        mini.suite("lld", "lld", tests_of(passing=8))
        mini.build()
        for component in "clang", "lld":
            path = mini.work / f"tests/{component}/times.json"
            write(path, json.dumps({"start": 0, "tests": dict.fromkeys(json.loads(path.read_text())["tests"], 1000)}))
        replays = [llboot_json("report", mini.work, "--cores", cores) for cores in (1, 4, 64)]
        self.assertEqual([replay["seconds"] // 1000 for replay in replays], [16, 4, 1])
        self.assertEqual([step["id"] for step in replays[0]["steps"]], [step["id"] for step in llboot_json("status", mini.work)["steps"]][1:])
        self.assertLessEqual({"stage1.configure", "stage1.build", "stage3.build", "install"}, {job["step"] for job in replays[2]["critical_path"]})
        self.assertRegex(llboot("report", mini.work, "--cores", 64).stdout, r"(?s)^Replayed on 64 cores with 256.*critical path.*:: pass")
        for flags, message in (["0"], "not a number of cores"), (["many"], "not a number"), (["2", "--html"], "--html"):
            self.assertIn(message, llboot("report", mini.work, "--cores", *flags, code=2).stderr)
