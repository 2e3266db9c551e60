"""The preset `runtimes` on real LLVM, and the table of what works on which device."""
import json
import os
import shutil
import subprocess

from support import (
    ROOT,
    TestCase,
    environment,
    installed_llvm,
    llboot,
    llboot_json,
    module_commands,
    output_of,
    real_source,
    recent_rocm,
    scratch_folder,
    script,
    write,
)

SUITE = {
    "good.c": "int main(void) { int x = 0;\n#pragma omp target map(x)\n x = 1;\n return x != 1; }",
    "checked.c": '#include <stdio.h>\nint main(void) {\n#pragma omp target\n printf("seven\\n"); }\n// CHECK: seven',
    "mischecked.c": '#include <stdio.h>\nint main(void) {\n#pragma omp target\n printf("six\\n"); }\n// CHECK: seven',
    "broken.c": "int main(void) { return undeclared; }",
    "wrong.c": "int main(void) {\n#pragma omp target\n {}\n return 1; }",
    "crash.c": "int main(void) {\n#pragma omp target\n {}\n __builtin_trap(); }",
    "hang.c": "int pause(void);\nint main(void) { return pause(); }",
    "sub/fallback.cpp": "int main(int count, char **) {\n#pragma omp target if(count > 5)\n {}\n }",
    "fortran.f90": "end",
}


def installed_files():
    return {path: path.lstat().st_mtime_ns for path in installed_llvm().rglob("*")}


def results_by(table, *keys, **wanted):
    found = {}
    for cell in table["cells"]:
        if all(cell[key] == value for key, value in wanted.items()):
            found.setdefault(cell["result"], set()).add(" ".join(cell[key] for key in keys))
    return found


class Runtimes(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = scratch_folder()
        cls.addClassCleanup(shutil.rmtree, cls.home, ignore_errors=True)
        cls.work, cls.prefix = cls.home / "work", cls.home / "prefix"
        cls.before = installed_files()
        cls.half_a_cuda = script(cls.home / "cuda/bin/ptxas", "exit 1").parents[1]
        cls.built = cls.build()

    @classmethod
    def build(cls, *flags):
        return llboot("build", "--source", real_source(), "--work", cls.work, "--prefix", cls.prefix, "--preset", "runtimes", "--tests", "none",
                      "--cuda", "8.0", "--amdgpu", "gfx90a", "--cuda-path", cls.half_a_cuda, "--rocm-path", recent_rocm(),
                      "--cmake", "LIBOMPTARGET_FORCE_NVIDIA_TESTS=ON", *flags)

    def stored_table(self):
        return llboot_json("status", self.prefix)["offload"]

    def test_the_installed_llvm_is_only_read(self):
        self.assertEqual(installed_files(), self.before)

    def test_no_file_is_installed_with_room_for_the_work_directory(self):
        scripts = "".join(path.read_text() for path in self.work.glob("stage1/**/cmake_install.cmake"))
        built_with = [line for line in scripts.splitlines() if "OLD_RPATH" in line]
        self.assertTrue(any("ORIGIN/.." in line for line in built_with))
        self.assertEqual([line for line in built_with if str(self.work) in line], [])

    def test_the_table_tells_what_ran_from_what_was_compiled_and_what_cannot_work(self):
        self.assertEqual(results_by(self.stored_table(), "device"), {"ran": {"host"}, "compiled": {"gfx90a"}, "unsupported": {"sm_80"}})
        self.assertEqual(len(self.stored_table()["cells"]), 3 * 2 * 9 * 2)
        self.assertIn(f"on sm_80: unusable, since the CUDA in {self.half_a_cuda} lacks", self.built.stdout)
        self.assertIn("on gfx90a: compiled for, and not run", self.built.stdout)
        shown = [llboot("status", self.prefix).stdout, llboot("report", self.work).stdout, llboot("report", self.work, "--html").stdout]
        for command, part in module_commands(self.folder)[1:]:
            command = command.replace("module load llvm/22.9.9-core", "module help llvm/22.1.8-runtimes 2>&1")
            shown.append(output_of("bash", "-c", command, self.prefix / "share/llboot" / part, self.folder))
        for text in shown:
            self.assertRegex(text, r"(?s)reduction.*gfx90a.*compiled.*lacks bin/nvlink")

    def test_lit_runs_on_the_host_and_uses_the_named_cuda(self):
        verdict = llboot_json("test", "--work", self.work, "--max-failed", 0, "--filter",
                              r"libomp :: api/omp_get_num_\w+\.c$|linux-gnu :: .*offloading_success\.c$")
        self.assertEqual({suite["name"].split(" :: ")[0] for suite in verdict["suites"] if suite["ran"]}, {"libomp", "libomptarget"})
        failure = llboot("test", "--work", self.work, "offload", "--max-failed", 0, "--details", "--filter", r"cuda :: .*offloading_success\.c$",
                         code=3, env={"CUDA_VISIBLE_DEVICES": ""}).stdout
        self.assertIn(f"--cuda-path={self.half_a_cuda} ", failure)

    def test_a_suite_is_judged_and_bundled_and_a_nodes_results_are_recorded(self):
        for name, text in SUITE.items():
            write(self.folder / "suite" / name, text + "\n")
        results, bundle = self.folder / "results.json", self.folder / "b.tar.gz"
        llboot("verify", self.prefix, "--suite", self.folder / "suite", "--test-timeout", 2, "--results", results, "--bundle", bundle, code=3)
        tests = {test["name"]: test for test in json.loads(results.read_text())["tests"]}
        self.assertEqual({name: tests[f"suite :: host :: {name}"].get("output", tests[f"suite :: host :: {name}"]["code"]).split(":")[0]
                          for name in SUITE},
                         {"good.c": "PASS", "checked.c": "PASS", "mischecked.c": "wrong answer", "broken.c": "compile error",
                          "wrong.c": "wrong answer", "crash.c": "crash", "hang.c": "hang", "sub/fallback.cpp": "host fallback",
                          "fortran.f90": "UNSUPPORTED"})
        self.assertEqual(tests["suite :: gfx90a :: good.c"]["code"], "UNSUPPORTED")
        known = write(self.folder / "known.txt", "suite :: * :: broken.c  # on purpose\n")
        self.assertEqual([llboot_json("judge", results, "--known", known, code=3)[key] for key in ("known", "failed")], [2, 5])

        # A node that claims a GPU which its programs cannot reach.
        shutil.unpack_archive(bundle, self.folder)
        script(self.folder / "bin/rocm_agent_enumerator", "echo gfx000; echo gfx908; echo gfx90a")
        (self.folder / "node").mkdir()

        def run(**variables):
            return subprocess.run([self.folder / "b/run", "--test-timeout", "1"], cwd=self.folder / "node", text=True, capture_output=True,
                                  env=environment({"PATH": f"{self.folder}/bin:{os.environ['PATH']}", **variables}))
        hidden = run(ROCR_VISIBLE_DEVICES="0")
        self.assertEqual(hidden.returncode, 3, hidden.stderr)
        self.assertIn("ROCR_VISIBLE_DEVICES hides it", hidden.stdout)
        self.assertIn("failed: gfx90a :: C -O2 loop: host fallback", run(ROCR_VISIBLE_DEVICES="1").stdout)

        stored = (self.prefix / "share/llboot/offload.json").read_bytes()
        self.addCleanup(write, self.prefix / "share/llboot/offload.json", stored)
        self.addCleanup(write, self.prefix / "share/llboot/offload.txt", (self.prefix / "share/llboot/offload.txt").read_bytes())
        llboot("verify", self.prefix, "--record", self.folder / "node/results.json")
        self.assertEqual(results_by(self.stored_table(), "feature", device="gfx90a")["unsupported"], {"shared"})
        self.assertIn("32 failed", self.build().stdout)
        foreign = write(self.folder / "other.json", results.read_text().replace('"toolchain":"', '"toolchain":"0'))
        self.assertIn("is not from the programs of the toolchain", llboot("verify", self.prefix, "--record", foreign, code=2).stderr)

    def test_the_forecast_for_fortran_holds_for_the_real_flang(self):
        prefix = self.folder / "with-flang"
        shutil.copytree(self.prefix, prefix, symlinks=True)
        cuda = os.path.exists("/usr/local/cuda/bin/nvlink")
        for config in prefix.glob("bin/*.cfg"):
            config.write_text(config.read_text().replace(str(self.half_a_cuda), "/usr/local/cuda"))
        manifest = json.loads((prefix / "share/llboot/manifest.json").read_text())
        write(prefix / "share/llboot/manifest.json", json.dumps({**manifest, "components": ["flang", "openmp", "offload"]}))
        libraries = next(prefix.glob("lib/*/libomp.so")).parent
        devices = " ".join(f"-Xoffload-linker-{folder.parent.name} -L{folder.parent}" for folder in prefix.glob("lib/*/libompdevice.a"))
        script(prefix / "bin/flang", f'exec {installed_llvm()}/bin/flang -Qunused-arguments -L{libraries} -Wl,-rpath,{libraries} {devices} '
                                     f'--rocm-path={recent_rocm()} "$@"')
        table = llboot_json("verify", prefix, code=None)["offload"]
        forecast = llboot_json("plan", "--cuda", "8.0", "--amdgpu", "gfx90a", "--no-gpu-fortran-runtime")["fortran_offload"]
        for device in ["gfx90a", "sm_80"][:1 + cuda]:
            found = results_by(table, "feature", language="Fortran", device=device)
            self.assertEqual(set(found), {"compiled", "unsupported"})
            self.assertEqual(found["unsupported"], {part.split(" (")[0] for part in forecast[device].split("except for ")[1].split("; ")})
        self.assertEqual(set(results_by(table, "feature", language="Fortran", device="host")), {"unsupported"})

        # With no offload at all, the Fortran program's own checks must pass.
        features = sorted({cell["feature"] for cell in table["cells"]})
        output_of(prefix / "bin/flang", "-fopenmp", ROOT / "offload/programs/features.F90", *(f"-DWITH_{name}" for name in features), cwd=self.folder)
        for name in features:
            output_of(self.folder / "a.out", name)
