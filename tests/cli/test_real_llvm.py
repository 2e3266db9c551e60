"""On the real source of LLVM 22.1.8: what a configure, one library or the runtimes can show."""
import json
import os
import re
import shlex
import shutil

from support import ROOT, TestCase, installed_llvm, llboot, llboot_json, output_of, real_source, scratch_folder, script


GPUS = ["--cuda", "8.0", "--amdgpu", "gfx90a"]


def build(folder, *flags):
    return llboot("build", "--source", real_source(), "--work", folder / "work", "--prefix", folder / "prefix", "--store", "off", *flags)


def strong_symbols(path):
    lines = output_of("nm", "--defined-only", "--extern-only", path).splitlines()
    return {line.split()[-1] for line in lines if line.split()[-2] in "TDBR"}


def code_of(path):
    """Each function's instructions and relocations, without addresses and the numbers of local labels."""
    listing = output_of("objdump", "--disassemble", "--reloc", "--no-show-raw-insn", "--no-addresses", path)
    listing = re.sub(r"(\.L[A-Za-z_.]*|\.str1\.\d+\+0x)[0-9a-f.]+", r"\1", listing)
    return dict(re.findall(r"^<(.*)>:\n((?:\t.*\n)*)", listing, re.M))


def functions_in_ir(stage, record, source):
    """Before any optimization, so that what a batch may inline does not count. Local names are numbered away."""
    argv = [word for word in record["argv"][1:record["argv"].index("-MD")] if word != "-fno-lifetime-dse"]
    text = output_of("clang++-22", *argv, "-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", source, cwd=stage)
    text = re.sub(r"(?<=[!#])\d+|(?<=[\w\"])\.\d+\b|(?<=\$_)\d+", "", text)
    return dict(re.findall(r"^define dso_local .*?@(\w+)\(.*\n((?:.*\n)*?)}", text, re.M))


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
        for part in record["parts"]:
            apart = {name: body for member in part["members"] for name, body in functions_in_ir(stage, record, member).items()}
            self.assertTrue(apart)
            self.assertEqual(functions_in_ir(stage, record, part["source"]), apart)
        self.assertIn("llvm/Demangle/ItaniumDemangle.h", output_of("ninja", "-C", stage, "-t", "deps", name))
        self.assertNotIn("StaticAnalyzer/Checkers", output_of("ninja", "-C", stage, "-n", "clang", "lld", "llvm-ar", "llvm-ranlib"))


class LastStage(TestCase):
    """The default preset's last stage, with an installed clang in the place of stage 2."""

    @classmethod
    def setUpClass(cls):
        folder = scratch_folder()
        cls.addClassCleanup(shutil.rmtree, folder, ignore_errors=True)  # and not at the end, on one core
        build(folder, *GPUS, "--stages", "1", "--host-cc", "clang-22", "--tests", "none", "--no-install", "--until", "stage1.headers")
        cls.work, cls.stage = folder / "work", folder / "work/stage1"
        cls.plan = json.loads((cls.work / "plan.json").read_text())

    def test_flang_and_the_runtimes_would_be_built(self):
        listing = output_of("ninja", "-C", self.stage, "-n", "all")
        for piece in "bin/flang", "bin/mlir-opt", "LLVMNVPTXCodeGen", "LLVMAMDGPUCodeGen", "build step for 'runtimes'":
            self.assertIn(piece, listing)
        self.assertNotIn("were not used", (self.work / "logs/stage1.configure.log").read_text())

    def test_every_suite_has_its_target(self):
        targets = {line.split(":")[0] for line in output_of("ninja", "-C", self.stage, "-t", "targets", "all").splitlines()}
        self.assertEqual(len(self.plan["test_runs"]), 9)
        self.assertLessEqual({run["target"] for run in self.plan["test_runs"].values()}, targets)

    def test_the_runtimes_are_handed_the_hook_and_the_gpus(self):
        script = (self.stage / "build.ninja").read_text()
        for folder, runtime in ("runtimes", "offload"), ("runtimes-nvptx64-nvidia-cuda", "flang-rt"), ("runtimes-amdgcn-amd-amdhsa", "openmp"):
            (command,) = [line for line in script.splitlines() if f"/{folder}-bins &&" in line and "-DLLVM_ENABLE_RUNTIMES" in line]
            words = shlex.split(command)
            self.assertIn(f"-DCMAKE_PROJECT_INCLUDE={self.work}/bin/hook.cmake", words)
            self.assertIn(runtime, [word for word in words if word.startswith("-DLLVM_ENABLE_RUNTIMES")][-1])

    def test_llvm_config_is_compiled_without_the_work_directory(self):
        (entry,) = [entry for entry in json.loads((self.stage / "compile_commands.json").read_text()) if entry["file"].endswith("/llvm-config.cpp")]
        flags = shlex.split(entry["command"].partition(" -o ")[0])[1:]
        macros = output_of("clang++-22", *flags, "-E", "-dM", entry["file"], cwd=self.stage)
        self.assertIn('LLVM_SRC_ROOT (CurrentExecPrefix + "/../source/tree/llvm")', macros)
        self.assertNotIn(str(self.work), macros)

    def test_a_precompiled_header_changes_no_code_and_hides_no_dependency(self):
        name = "lib/Support/CMakeFiles/LLVMSupport.dir/StringExtras.cpp.o"
        output_of("ninja", "-C", self.stage, name)
        record = json.loads((self.stage / f"{name}.llboot").read_text())
        (part,) = record["parts"]
        self.assertTrue(part["precompiled"])
        plain = compile_plainly(self.stage, record, part["source"], self.folder / "plain.o")
        self.assertGreater(len(code_of(plain)), 5)
        self.assertEqual(code_of(self.stage / name), code_of(plain))
        dependencies = output_of("ninja", "-C", self.stage, "-t", "deps", name)
        self.assertIn("llvm/ADT/StringRef.h", dependencies)
        self.assertNotIn("llboot-pch", dependencies)


class Fortran(TestCase):
    def test_a_mixed_project_is_built_where_cmake_knows_flang(self):
        def mixed(**environment):
            checks = llboot_json("verify", installed_llvm(), env=environment)["checks"]
            return next((check["result"], check["detail"]) for check in checks if check["name"] == "C and Fortran with CMake")

        self.assertEqual(mixed(), ("ran", "sum of squares 30"))
        old = script(self.folder / "cmake", "echo cmake version 3.23.3")
        self.assertEqual(mixed(PATH=f"{old.parent}:{os.environ['PATH']}"), ("skipped", "it needs CMake 3.24, and this machine has 3.23.3"))


class Tables(TestCase):
    def test_the_gpus_that_clang_knows_and_the_runtime_loads(self):
        self.assertIn("tables 22.1.8: ok", output_of(ROOT / "ci/gpu_tables.py", "22.1.8"))


class Probe(TestCase):
    def test_a_cpu_that_llvm_does_not_know(self):
        def errors(cpu):
            return llboot("doctor", "--source", real_source(), "--preset", "core", "--cpu", cpu, code=None).stderr
        self.assertIn("LLVM 22.1.8 knows no CPU named zen4", errors("zen4"))
        self.assertNotIn("CPU", errors("znver5") + errors("x86-64-v3"))
