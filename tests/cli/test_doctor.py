"""What is refused before the first compile, and what a plan does to prevent known failures."""
import os
import re
import shlex
import shutil
import subprocess

from support import (
    LLBOOT,
    ROOT,
    Mini,
    TestCase,
    debians_rocm,
    llboot,
    llboot_json,
    odd_file_system,
    output_of,
    python_with_psutil,
    recent_rocm,
    script,
    write,
)

NO_GPUS = ["--cuda", "none", "--amdgpu", "none"]
GIB = 1 << 30


class Doctor(TestCase):
    def arguments(self, *flags):
        return ["doctor", "--preset", "core", *NO_GPUS, "--work", self.folder / "work", "--prefix", self.folder / "prefix", *flags]

    def doctor(self, *flags, code=3, env=None):
        return llboot(*self.arguments(*flags), code=code, env=env).stderr

    def doctor_under(self, limit, *flags, program=LLBOOT):
        """The limit is an option of prlimit."""
        return subprocess.run(["prlimit", limit, program, *self.arguments(*flags)], capture_output=True, text=True)

    def gcc_that(self, text):
        for name in "gcc", "g++":
            script(self.folder / f"bin/{name}", f'case "$*" in {text} ;; esac\nexec {shutil.which(name)} "$@"')
        return ["--host-cc", self.folder / "bin/gcc"]

    def test_each_library_that_does_not_link_is_named_with_its_packages(self):
        errors = self.doctor(*self.gcc_that("*-lzstd* | *-lffi*) exit 1"))
        for fix in "apt-get install libzstd-dev", "dnf install libffi-devel", "conda-forge libffi":
            self.assertIn(fix, errors)
        self.assertNotIn("zlib", errors)

    def test_the_gold_plugin_follows_binutils_headers(self):
        def headers(*flags, **env):
            plan = llboot_json("plan", *NO_GPUS, "--sysroot", self.folder / "root", *flags, env=env)
            return [stage["cmake"].get("LLVM_BINUTILS_INCDIR") for stage in plan["stages"]]

        write(self.folder / "root/usr/include/features.h", "")
        write(self.folder / "binutils/include/plugin-api.h", "")
        module = {"CMAKE_PREFIX_PATH": self.folder / "binutils"}
        self.assertEqual(headers(), [None] * 3)
        self.assertEqual(headers(**module), [None, None, f"{self.folder}/binutils/include"])
        for flags in ["--no-gold-plugin"], ["--preset", "core"], ["--components", "toolchain"], ["--runtimes", "openmp"]:
            self.assertEqual(headers(*flags, **module), [None] * 3, flags)
        self.assertRegex(self.doctor("--gold-plugin", "--sysroot", self.folder / "root"), r"plugin-api.h is missing\n.*binutils-dev")

    def test_a_compiler_with_no_cxx_library(self):
        flags = self.gcc_that('*probe.cpp*) set -- -nostdinc++ "$@"')
        self.assertRegex(self.doctor(*flags), r"cannot build a C\+\+17 program:(.|\n)*optional")

    def test_versions_that_are_too_old(self):
        script(self.folder / "bin/cmake", "echo cmake version 3.16.3")
        flags = self.gcc_that("*-dump*version* | *--version*) echo 4.8.5; exit")
        errors = self.doctor(*flags, env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"})
        self.assertIn("is version 3.16.3, and LLVM needs 3.20", errors)
        self.assertIn("is version 4.8.5, and LLVM needs 7.4", errors)

    def test_a_missing_program_that_was_named_is_not_met_with_the_usual_package(self):
        errors = self.doctor("--host-cc", "clang-99", "--python", self.folder / "python")
        self.assertIn("fix: --host-cc asks for clang-99", errors)
        self.assertRegex(errors, r"clang\+\+-99 is missing.*\n.*beside clang-99.*--host-cxx")
        self.assertIn(f"fix: --python asks for {self.folder}/python", errors)
        self.assertNotIn("apt-get", errors)

    def test_the_remedy_for_no_compiler_at_all_follows_the_preset(self):
        (self.folder / "empty").mkdir()
        nothing = {"PATH": str(self.folder / "empty")}
        self.assertIn("apt-get install g++", self.doctor(env=nothing))
        errors = llboot("doctor", "--preset", "runtimes", *NO_GPUS, code=3, env=nothing).stderr
        self.assertIn("install clang-22", errors)
        self.assertNotIn("apt-get install g++", errors)

    def test_the_python_of_lit_is_asked_for_psutil(self):
        python = script(self.folder / "python", f'exec {python_with_psutil()} -S "$@"')
        self.assertIn("lacks psutil", self.doctor("--python", python))
        self.doctor("--python", python, "--test-timeout", 0, code=0)

    def test_compressed_start_files_need_their_library(self):
        start = self.folder / "Scrt1.o"
        subprocess.run(["gcc", "-g3", "-gz=zlib", "-c", "-x", "c", "/dev/null", "-o", start], check=True)
        flags = self.gcc_that(f"-print-file-name=Scrt1.o) echo {start}; exit")
        self.assertIn("use --zlib on", self.doctor(*flags, "--zlib", "off"))
        self.doctor(*flags, code=0)

    def test_room(self):
        self.assertRegex(self.doctor(env=odd_file_system(f"FREE_BYTES={GIB}")), "has 1.* GiB free, and the work directory needs about")
        self.assertIn("room for only 5000 more files", self.doctor(env=odd_file_system(f"FREE_BYTES={500 * GIB}", "FREE_FILES=5000")))
        tmpfs = odd_file_system(f"FREE_BYTES={500 * GIB}", "TYPE=0x01021994")
        self.assertIn("is a tmpfs", self.doctor("--memory", "4G", code=0, env=tmpfs))

    def test_memory_inside_a_slurm_job(self):
        self.assertIn("512 MiB of memory is available", self.doctor(env={"SLURM_MEM_PER_NODE": 512}))
        plan = llboot_json("plan", env={"SLURM_CPUS_ON_NODE": 1, "SLURM_MEM_PER_CPU": 2000})
        self.assertEqual((plan["jobs"], round(plan["memory"] / 2**20)), (1, 1800))

    def test_the_largest_compile_follows_what_ships(self):
        small = {"SLURM_MEM_PER_NODE": 256}
        for preset, needed in ("runtimes", "768 MiB"), ("core", "2.0 GiB"), ("default", "6.2 GiB"):
            self.assertIn(f"the largest compile needs about {needed}", self.doctor("--preset", preset, env=small))

    def test_bolt_needs_more_memory_than_any_compile(self):
        self.assertIn("BOLT can take 20", self.doctor("--optimize", "bolt", "--memory", "16G", code=0))

    def test_a_path_that_cmake_would_misread(self):
        for character in ";,$[*":
            self.assertIn(f"has a '{character}' in it", self.doctor("--work", self.folder / f"a{character}b", code=2))

    def test_process_limits(self):
        result = self.doctor_under("--nofile=100")
        self.assertEqual(result.returncode, 3)
        self.assertIn("ulimit -n 1024", result.stderr)

    def test_the_sanitizers_tests_need_a_thousand_threads(self):
        for tests, warned in ("compiler-rt", True), ("none", False):
            result = self.doctor_under("--nproc=1024", "--runtimes", "compiler-rt", "--tests", tests, "--jobs", "2")
            self.assertEqual((result.returncode, "ulimit -u 2336" in result.stderr), (0, warned), result.stderr)

    def test_a_limit_that_leaves_the_sanitizers_no_address_space(self):
        # An llboot that is built with AddressSanitizer takes 20 TiB itself.
        limit = 24 * 1024 * GIB if "__asan_init" in output_of("nm", LLBOOT) else 64 * GIB
        for option in "--as", "--data":
            for flags, code, what in [
                (["--runtimes", "compiler-rt"], 3, ["compiler-rt's tests"]),
                (["--runtimes", "compiler-rt", "--tests=-compiler-rt"], 0, ["`verify`"]),
                (["--runtimes", "compiler-rt", "--tests", "none", "--no-install"], 0, []),
                (["--runtimes", "openmp"], 0, []),
            ]:
                result = self.doctor_under(f"{option}={limit}", *flags)
                self.assertEqual((result.returncode, re.findall("address space here, so (.*) would fail", result.stderr)), (code, what), result.stderr)
        self.assertNotIn("address space", self.doctor("--runtimes", "compiler-rt", code=0))

    def test_a_small_address_space_gets_one_advice(self):
        plain = os.path.join(os.environ.get("LLBOOT_PLAIN_BUILD", os.path.dirname(LLBOOT)), "llboot")
        if "__asan_init" in output_of("nm", plain):
            self.skipTest("AddressSanitizer cannot start under such a limit")
        for runtimes, advice in ("compiler-rt", "unlimited"), ("openmp", "8388608"):
            errors = self.doctor_under(f"--as={6 * GIB}", "--runtimes", runtimes, program=plain).stderr
            self.assertEqual(set(re.findall(r"ulimit -v (\w+)", errors)), {advice}, errors)

    def test_the_estimates_of_room_are_a_little_over_what_a_real_build_took(self):
        def needed(tests, folder="work directory"):
            checks = llboot_json(*self.arguments("--preset", "default", "--stages", "1", "--tests", tests))["checks"]
            return float(re.search(rf"{folder} needs about ([\d.]+) GiB", str(checks))[1])
        untested = needed("none")
        suites = {"llvm": 2.2, "clang": 2.5, "flang": 0.4, "compiler-rt": 7.4}
        for estimate, taken in (untested, 10.6), (needed("none", "prefix"), 5.2), *((needed(name) - untested, size) for name, size in suites.items()):
            self.assertTrue(taken < estimate <= 1.5 * taken, (estimate, taken))

    def test_what_is_added_to_a_begun_build_needs_room(self):
        mini = Mini(self.folder, "--stages", "1")
        mini.build("--until", "stage1.configure")

        def needed(*flags):
            checks = llboot_json("doctor", *mini.arguments(*flags))["checks"]
            return re.search(r"work directory needs about (.*?) more", str(checks))[1]
        self.assertRegex(needed(), "^0 ")
        self.assertEqual(needed("--projects", "clang,lld,mlir"), "2.5 GiB")
        self.assertEqual(needed("--runtimes", "compiler-rt", "--tests", "compiler-rt"), "8.2 GiB")

    def test_root_is_told_which_tests_fail(self):
        self.assertEqual("'Permission denied'" in self.doctor("--preset", "minimal", "--llvm", "14.0.6", code=0), os.geteuid() == 0)
        self.assertNotIn("'Permission denied'", self.doctor(code=0))

    def cuda(self, version, headers="include"):
        for name in "bin/ptxas", "bin/nvlink", "nvvm/libdevice/libdevice.10.bc":
            write(self.folder / "cuda" / name, "")
        write(self.folder / "cuda" / headers / "cuda.h", f"#define CUDA_VERSION {version}\n")
        return ["--amdgpu", "none", "--cuda-path", self.folder / "cuda"]

    def test_a_cuda_that_links_and_then_does_not_run(self):
        flags = ["--preset", "core", "--runtimes", "offload", "--cuda", "8.0", "--llvm", "19", *self.cuda(13000)]
        for command in "plan", "doctor":
            warnings = llboot(command, *flags, code=None).stderr
            self.assertIn(f"CUDA 13.0 in {self.folder}/cuda link", warnings)
            self.assertIn("21.1.8", warnings)
        self.assertNotIn("CUDA", llboot("plan", *flags, "--llvm", "21.1.8").stderr)

    def test_a_cuda_that_serves_only_some_of_the_list(self):
        warnings = llboot("plan", "--cuda", "3.5,3.7,9.0", *self.cuda(12040)).stderr
        self.assertEqual(re.findall(rf"CUDA 12.4 in {re.escape(str(self.folder))}/cuda cannot compile for (\w+)", warnings), ["sm_35", "sm_37"])

    def test_a_cuda_as_conda_lays_it_out(self):
        warnings = llboot("plan", "--cuda", "8.0,9.0", *self.cuda(12040, "targets/x86_64-linux/include")).stderr
        self.assertEqual(warnings.count("lacks include/cuda.h"), 1)
        self.assertIn("copy its bin, nvvm and targets/x86_64-linux/include", warnings)

    def test_debians_rocm(self):
        def warnings(gpus, folder):
            return llboot("plan", "--cuda", "none", "--amdgpu", gpus, "--rocm-path", folder).stderr

        self.assertIn(f"use --rocm-path {debians_rocm()}\n", warnings("gfx90a", "/usr"))
        self.assertIn("too old for LLVM 22.1.8", warnings("gfx90a", debians_rocm()))
        self.assertNotIn("ROCm", warnings("gfx90a:xnack+", recent_rocm()))
        self.assertIn("no device library for gfx942", warnings("gfx90a,gfx942", recent_rocm()))

    def test_a_rocm_from_a_newer_llvm(self):
        def warnings(llvm):
            return llboot("plan", "--llvm", llvm, "--cuda", "none", "--amdgpu", "gfx90a", "--rocm-path", self.folder).stderr

        libraries = write(self.folder / "amdgcn/bitcode/oclc_isa_version_90a.bc", "").parent
        write(libraries / "oclc_abi_version_600.bc", "")
        subprocess.run(["clang-22", "-emit-llvm", "-c", "-x", "c", "/dev/null", "-o", libraries / "ocml.bc"], check=True)
        self.assertIn("made by LLVM 22, whose bitcode is too new for LLVM 21.1.8", warnings("21.1.8"))
        self.assertNotIn("ROCm", warnings("22.1.8") + warnings("23.1.1"))

    def test_a_gpu_whose_tests_would_fail(self):
        def warned(*flags, **variables):
            environment = {"PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}", "LD_LIBRARY_PATH": self.folder, **variables}
            return "would run on this machine's sm_90 and fail" in llboot("plan", "--llvm", "19", *flags, env=environment).stderr

        script(self.folder / "bin/nvidia-smi", "echo 9.0")
        write(self.folder / "libcuda.so", "")
        self.assertTrue(warned("--cuda", "9.0", "--cuda-path", self.folder))
        self.assertTrue(warned("--cuda", "9.0", *self.cuda(13000)))
        self.assertFalse(warned("--cuda", "9.0", *self.cuda(12040)))
        script(self.folder / "bin/ptxas", "")
        self.assertTrue(warned("--cuda", "8.0"))
        self.assertTrue(warned("--cuda", "none", "--targets", "all"))
        self.assertFalse(warned("--cuda", "8.0,9.0", *self.cuda(12040)))
        self.assertFalse(warned("--cuda", "none"))
        self.assertFalse(warned("--cuda", "8.0", "--tests", "openmp"))
        self.assertFalse(warned("--cuda", "8.0", "--llvm", "21.1.8"))
        self.assertFalse(warned("--cuda", "8.0", CUDA_VISIBLE_DEVICES=""))


class Prevention(TestCase):
    def stages(self, *flags):
        return [stage["cmake"] for stage in llboot_json("plan", *NO_GPUS, *flags)["stages"]]

    def test_no_library_is_left_to_what_cmake_finds(self):
        for stage in self.stages("--llvm", "18.1.8"):
            for library in "ZLIB", "ZSTD", "LIBXML2", "TERMINFO", "LIBEDIT":
                self.assertIn(stage.get(f"LLVM_ENABLE_{library}"), ["FORCE_ON", "ON", "OFF"], library)
            self.assertEqual([stage["LLVM_ENABLE_ZLIB"], stage["LLVM_ENABLE_ZSTD"]], ["FORCE_ON"] * 2)
            self.assertNotIn("GCC_INSTALL_PREFIX", stage)

    def test_gccs_openmp_is_not_displaced(self):
        self.assertEqual(self.stages()[-1]["LIBOMP_INSTALL_ALIASES"], "OFF")

    def test_the_runtimes_get_the_launcher_the_run_paths_and_the_hosts_triple(self):
        last = self.stages()[-1]
        self.assertIn("CMAKE_PROJECT_INCLUDE", last["LLVM_EXTERNAL_PROJECT_PASSTHROUGH"].split(";"))
        self.assertIn(f"$ORIGIN/../lib/{last['LLVM_HOST_TRIPLE']}", last["RUNTIMES_CMAKE_ARGS"])
        self.assertNotIn(";", last["RUNTIMES_CMAKE_ARGS"])

    def test_new_tools_find_the_cxx_library_of_the_stage_before(self):
        first, second, third = self.stages("--preset", "full-llvm")
        self.assertIn(f"/stage1/lib/{first['LLVM_HOST_TRIPLE']}", second["CMAKE_BUILD_RPATH"])
        self.assertIn(f"/stage2/lib/{first['LLVM_HOST_TRIPLE']}", third["CMAKE_BUILD_RPATH"])

    def test_the_runtimes_tools_find_the_cxx_library_before_it_is_installed(self):
        last = self.stages("--preset", "full-llvm")[-1]
        stage, triple = self.folder / "stage3", last["LLVM_HOST_TRIPLE"]
        hook = write(self.folder / "bin/hook.cmake", (ROOT / "stages/hook.cmake").read_text())
        script(self.folder / "bin/llboot-cc", 'exec "$@"')
        write(self.folder / "source/tool.c", "int main(void) { return 0; }\n")
        write(self.folder / "source/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(Runtimes C)\nadd_executable(tool tool.c)\n")
        output_of("cmake", "-GNinja", "-S", self.folder / "source", "-B", stage / "runtimes", f"-DCMAKE_PROJECT_INCLUDE={hook}",
                  f"-DLLVM_BINARY_DIR={stage}", f"-DLLVM_DEFAULT_TARGET_TRIPLE={triple}",
                  f"-DCMAKE_BUILD_RPATH_USE_ORIGIN={last['CMAKE_BUILD_RPATH_USE_ORIGIN']}")
        output_of("ninja", "-C", stage / "runtimes")
        self.assertIn(f"[$ORIGIN/../lib:$ORIGIN/../lib/{triple}]", output_of("readelf", "-d", stage / "runtimes/tool"))

    def test_the_runtimes_probes_link_before_their_stage_has_an_unwinder(self):
        second = self.stages("--preset", "full-llvm", "--work", self.folder)[1]
        libraries = f"lib/{second['LLVM_HOST_TRIPLE']}"
        probe = write(self.folder / "probe.c", "int main(void) { return 0; }\n")

        def files_linked_once_there_is_an_unwinder_in(stage):
            write(self.folder / stage / libraries / "libunwind.so", "INPUT(-lm)")
            (self.folder / stage / "bin").mkdir()
            return output_of("clang-22", "-ccc-install-dir", self.folder / "stage2/bin", f"--target={second['LLVM_HOST_TRIPLE']}", probe,
                             *shlex.split(second["CMAKE_EXE_LINKER_FLAGS"]), *second["LLBOOT_LINK_OPTIONS"].split(";"),
                             "-Wl,--trace", "-o", self.folder / "probe")

        self.assertIn("libunwind.so", files_linked_once_there_is_an_unwinder_in("stage1"))
        self.assertIn(f"/stage2/bin/../{libraries}/libunwind.so", files_linked_once_there_is_an_unwinder_in("stage2"))

    def test_the_runtimes_inherit_no_link_flag_that_fails_their_probes(self):
        second = self.stages("--preset", "full-llvm", "--work", self.folder)[1]
        inherited = shlex.split(second["CMAKE_EXE_LINKER_FLAGS"])
        output_of("clang-22", "-Werror", "-nodefaultlibs", write(self.folder / "probe.c", "int main(void) { return 0; }\n"), *inherited, "-lc",
                  "-o", self.folder / "probe")
        output_of("flang-new-22", "-Werror", write(self.folder / "probe.f90", "end\n"), *inherited, "-o", self.folder / "fortran")
        self.assertEqual(output_of(self.folder / "probe") + output_of(self.folder / "fortran"), "")

    def test_the_device_runtime_is_asked_for_as_each_version_wants(self):
        def last(version):
            return llboot_json("plan", "--llvm", version, "--sha256", "0" * 64, "--cuda", "8.0,9.0", "--amdgpu", "none")["stages"][-1]["cmake"]

        self.assertEqual(last("18.1.8")["OPENMP_ENABLE_LIBOMPTARGET"], "ON")
        self.assertEqual(last("19.1.7")["LIBOMPTARGET_DEVICE_ARCHITECTURES"], "sm_80;sm_90")
        self.assertIn("nvptx64-nvidia-cuda", last("22.1.0")["LLVM_RUNTIME_TARGETS"])
