"""On the real source of LLVM 19.1.7: what a configure, one library or the runtimes can show."""
import json
import os
import re
import shlex

from support import ROOT, TestCase, debians_rocm, installed_llvm, llboot, llboot_json, output_of, real_source, scratch_folder, script, write

GPUS = ["--cuda", "8.0", "--amdgpu", "gfx90a"]


def build(folder, *flags):
    return llboot("build", "--source", real_source(), "--work", folder / "work", "--prefix", folder / "prefix", "--store", "off", *flags)


def strong_symbols(path):
    lines = output_of("nm", "--defined-only", "--extern-only", path).splitlines()
    return {line.split()[-1] for line in lines if line.split()[-2] in "TDBR"}


def compile_plainly(stage, record, source, output):
    """With the recorded flags, and no launcher."""
    argv = record["argv"]
    output_of(*argv[:argv.index("-MD")], "-o", output, "-c", source, cwd=stage)
    return output


class FirstStage(TestCase):
    def test_a_batch_with_a_clash_defines_what_its_files_do(self):
        build(self.folder, "--preset", "core", "--until", "stage1.configure")
        self.assertNotIn("were not used", (self.folder / "work/logs/stage1.configure.log").read_text())
        stage = self.folder / "work/stage1"
        name = "lib/Demangle/CMakeFiles/LLVMDemangle.dir/Unity/unity_0_cxx.cxx.o"
        output_of("ninja", "-C", stage, name)
        record = json.loads((stage / f"{name}.llboot").read_text())
        members = [member for part in record["parts"] for member in part["members"]]
        self.assertTrue(1 < len(record["parts"]) < len(members))
        self.assertEqual(record["wasted_seconds"], 0)  # the shipped table knew
        self.assertNotIn("StringMap.cpp.o", output_of("ninja", "-C", stage, "-n", "LLVMSupport"))
        alone = [strong_symbols(compile_plainly(stage, record, member, self.folder / "alone.o")) for member in members]
        self.assertEqual(strong_symbols(stage / name), set().union(*alone))
        self.assertIn("llvm/Demangle/ItaniumDemangle.h", output_of("ninja", "-C", stage, "-t", "deps", name))
        self.assertNotIn("StaticAnalyzer/Checkers", output_of("ninja", "-C", stage, "-n", "clang", "lld", "llvm-ar", "llvm-ranlib"))


class LastStage(TestCase):
    """The default preset's last stage, with an installed clang in the place of stage 2."""

    @classmethod
    def setUpClass(cls):
        folder = scratch_folder()
        build(folder, *GPUS, "--stages", "1", "--host-cc", "clang-19", "--until", "stage1.headers")
        cls.work, cls.stage = folder / "work", folder / "work/stage1"
        cls.plan = json.loads((cls.work / "plan.json").read_text())

    def test_flang_and_the_runtimes_would_be_built(self):
        listing = output_of("ninja", "-C", self.stage, "-n", "all")
        for piece in "bin/flang-new", "libFortranRuntime.a", "bin/mlir-opt", "LLVMNVPTXCodeGen", "LLVMAMDGPUCodeGen", "build step for 'runtimes'":
            self.assertIn(piece, listing)
        self.assertNotIn("were not used", (self.work / "logs/stage1.configure.log").read_text())

    def test_every_suite_has_its_target(self):
        targets = {line.split(":")[0] for line in output_of("ninja", "-C", self.stage, "-t", "targets", "all").splitlines()}
        self.assertEqual(len(self.plan["test_runs"]), 8)
        self.assertLessEqual({run["target"] for run in self.plan["test_runs"].values()}, targets)

    def test_the_runtimes_are_handed_the_hook_and_the_gpus(self):
        script = (self.stage / "build.ninja").read_text()
        (command,) = [line for line in script.splitlines() if "runtimes-bins" in line and "-DLLVM_ENABLE_RUNTIMES" in line]
        words = shlex.split(command)
        self.assertIn(f"-DCMAKE_PROJECT_INCLUDE={self.work}/bin/hook.cmake", words)
        self.assertIn("-DLIBOMPTARGET_DEVICE_ARCHITECTURES=sm_80;gfx90a", words)

    def test_a_precompiled_header_changes_no_symbol_and_hides_no_dependency(self):
        name = "lib/Support/CMakeFiles/LLVMSupport.dir/StringExtras.cpp.o"
        output_of("ninja", "-C", self.stage, name)
        record = json.loads((self.stage / f"{name}.llboot").read_text())
        (part,) = record["parts"]
        self.assertTrue(part["precompiled"])
        plain = compile_plainly(self.stage, record, part["source"], self.folder / "plain.o")
        self.assertEqual(*(output_of("nm", "--print-size", path) for path in (plain, self.stage / name)))
        dependencies = output_of("ninja", "-C", self.stage, "-t", "deps", name)
        self.assertIn("llvm/ADT/StringRef.h", dependencies)
        self.assertNotIn("llboot-pch", dependencies)


class Matrix(TestCase):
    def test_one_case(self):
        self.assertIn("minimal 19.1.7: ok", output_of(ROOT / "ci/matrix.py", "minimal", "19.1.7"))


class Runtimes(TestCase):
    def test_openmp_and_offload_for_an_installed_clang(self):
        def installed_files():
            return {path: path.lstat().st_mtime_ns for path in installed_llvm().rglob("*")}

        def check_offload_tests():
            verdict = llboot_json("test", "--work", self.folder / "work", "--max-failed", 0, "--filter", r"api/omp_get_num_\w+\.c$|offloading_success\.c$")
            self.assertEqual({suite["name"].split(" :: ")[0] for suite in verdict["suites"] if suite["ran"]}, {"libomp", "libomptarget"})

        before = installed_files()
        build(self.folder, "--preset", "runtimes", "--cuda", "none", "--amdgpu", "none", "--tests", "none")
        check_offload_tests()
        self.assertEqual(len(list(self.folder.glob("prefix/lib/*/libomptarget.devicertl.a"))), 1)

        half_a_cuda = script(self.folder / "cuda/bin/ptxas", "exit 1").parents[1]
        build(self.folder, "--preset", "runtimes", *GPUS, "--tests", "none", "--cuda-path", half_a_cuda, "--rocm-path", debians_rocm())
        results = {check["name"]: check["result"] for check in llboot_json("verify", self.folder / "prefix")["checks"]}
        self.assertEqual([results["OpenMP"], results["host offload"]], ["ran", "ran"])
        self.assertLessEqual({results["offload sm_80"], results["offload gfx90a"]}, {"ran", "compiled"})
        self.assertEqual(results["C++ maths offload sm_80"], "skipped")
        self.assertIn(results["C++ maths offload gfx90a"], ["ran", "compiled"])
        check_offload_tests()
        self.assertEqual(installed_files(), before)
        self.check_the_gpu_tests_use_the_named_cuda()

    def check_the_gpu_tests_use_the_named_cuda(self):
        def failure_with(*flags):
            build(self.folder, "--preset", "runtimes", *GPUS, "--tests", "none", "--no-install", "--cmake", "LIBOMPTARGET_FORCE_NVIDIA_TESTS=ON", *flags)
            return llboot("test", "--work", self.folder / "work", "offload", "--max-failed", 0, "--details", "--filter", r"cuda :: .*offloading_success\.c$",
                          code=3, env={"CUDA_VISIBLE_DEVICES": ""}).stdout

        toolkit = self.folder / "named-cuda"
        toolkit.mkdir()
        self.assertIn(f"--cuda-path={toolkit} ", failure_with("--cuda-path", toolkit))
        self.assertNotIn(str(toolkit), failure_with())


class Fortran(TestCase):
    def test_a_mixed_project_is_built_where_cmake_knows_flang(self):
        def mixed(**environment):
            checks = llboot_json("verify", installed_llvm(), env=environment)["checks"]
            return next((check["result"], check["detail"]) for check in checks if check["name"] == "C and Fortran with CMake")

        self.assertEqual(mixed(), ("ran", "sum of squares 30"))
        old = script(self.folder / "cmake", "echo cmake version 3.23.3")
        self.assertEqual(mixed(PATH=f"{old.parent}:{os.environ['PATH']}"), ("skipped", "it needs CMake 3.24, and this machine has 3.23.3"))


class Tables(TestCase):
    def supported(self, *flags):
        found = llboot_json("gpus", "--cuda", "none", "--amdgpu", "none", *flags)
        return {*found["nvptx"]["supported"], *found["amdgpu"]["supported"]}

    def test_the_gpus_with_a_device_runtime(self):
        cmake = (real_source() / "offload/DeviceRTL/CMakeLists.txt").read_text()
        lists = " ".join(re.findall(r"set\(all_(?:amdgpu|nvptx)_architectures([^)]*)\)", cmake))
        self.assertEqual(self.supported(), set(re.findall(r"\w+", lists)))

    def test_the_gpus_that_clang_knows(self):
        table = (real_source() / "clang/lib/Basic/Cuda.cpp").read_text()
        known = {f"sm_{number}" for number in re.findall(r"\bSM2?\((\d+a?)\b", table)}
        known |= {f"gfx{number}" for number in re.findall(r"\bGFX\((\d\w+)\)", table)}
        known |= set(re.findall(r'"(sm_\d+|gfx[\d-]+generic)"', table))
        self.assertEqual(self.supported("--preset", "core"), known)
