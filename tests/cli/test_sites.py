"""What real sites bring: odd hosts, schedulers and habits."""
import json
import os
import shutil
import subprocess
import time

from support import (
    LLBOOT,
    MINI_ANSWER,
    Mini,
    TestCase,
    edit,
    environment,
    llboot,
    llboot_json,
    odd_file_system,
    output_of,
    script,
    write,
)
from test_submit import jobs_for

GIB = 1 << 30


class Refusals(TestCase):
    def doctor(self, *flags, code=3, **options):
        return llboot("doctor", "--preset", "core", "--cuda", "none", "--amdgpu", "none", "--work", self.folder / "work",
                      "--prefix", self.folder / "prefix", *flags, code=code, **options).stderr

    def compiler_that(self, text, names=("gcc", "g++"), suffix=""):
        for name in names:
            script(self.folder / f"bin/{name}", f'case "$*" in {text} ;; esac\nexec {shutil.which(name + suffix)} "$@"')
        return ["--host-cc", self.folder / "bin" / names[0]]

    def test_compressed_sections_in_libgcc(self):
        for name, flags in ("a.o", []), ("b.o", ["-g3", "-gz=zlib"]):
            output_of("gcc", *flags, "-c", "-x", "c", "/dev/null", "-o", name, cwd=self.folder)
        output_of("ar", "rc", "libgcc.a", "a.o", "b.o", cwd=self.folder)
        flags = self.compiler_that(f"-print-file-name=libgcc.a) echo {self.folder}/libgcc.a; exit")
        self.assertIn(f"compressed sections of {self.folder}/libgcc.a", self.doctor(*flags, "--zlib", "off"))

    def test_perl_for_llvm_18_and_a_newer_gcc_for_23(self):
        script(self.folder / "bin/perl", "exit 127")
        path = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        self.assertIn("apt-get install perl", self.doctor("--llvm", "18", "--runtimes", "openmp", env=path))
        self.doctor("--runtimes", "openmp", env=path, code=0)
        flags = [*self.compiler_that("*-dump*version*) echo 8.5.0; exit"), "--runtimes", "offload"]
        self.assertIn("is version 8.5.0, and LLVM needs 9", self.doctor(*flags, "--llvm", "23"))
        self.doctor(*flags, code=0)

    def test_a_static_library_without_pic(self):
        write(self.folder / "z/include/zstd.h", "")
        source = write(self.folder / "z/lib/z.c", "int level; int *get(void) { return &level; }\n")
        for flag, code in ("-fno-pic", 3), ("-fPIC", 0):
            output_of("gcc", flag, "-c", source, cwd=source.parent)
            output_of("ar", "rc", "libzstd.a", "z.o", cwd=source.parent)
            self.assertEqual("without position-independent code" in self.doctor("--zstd", self.folder / "z", "--shared", code=code), bool(code))

    def test_a_gcc_for_musl(self):
        self.assertIn("compiles for x86_64-a-linux-musl", self.doctor(*self.compiler_that("-dumpmachine) echo x86_64-a-linux-musl; exit")))

    def test_a_wrapper_that_breaks_werror_probes(self):
        flags = self.compiler_that('*probe*) set -- -Wl,-rpath,/opt/x "$@"', ("clang", "clang++"), "-22")
        self.assertIn("all of CMake's probes with -Werror would fail", self.doctor(*flags))

    def test_a_system_header_that_no_patch_covers(self):
        write(self.folder / "include/linux/if_plip.h", "#error gone\n")
        flags = self.compiler_that(f'*probe*) set -- -I{self.folder}/include "$@"')
        self.assertIn("the sanitizers need a system header", self.doctor(*flags, "--runtimes", "compiler-rt"))
        self.doctor(*flags, code=0)

    def test_a_cxx_library_that_is_too_new_for_an_old_llvm(self):
        for name in "memory", "string":
            write(self.folder / "include" / name, "")
        flags = self.compiler_that(f'*-fsyntax-only*) set -- -I{self.folder}/include "$@"')
        self.assertIn("does not bring <cstdint> along", self.doctor(*flags, "--preset", "minimal", "--llvm", "16"))

    def test_a_feature_that_the_gpu_lacks(self):
        self.assertIn("gfx1030 has no feature xnack", self.doctor("--amdgpu", "gfx1030:xnack+", code=2))

    def test_a_path_that_ninja_cannot_follow(self):
        mini = Mini(self.folder / "mini")
        mini.move_work(self.folder / "a user's work")
        self.assertIn("has a ' in it, so Ninja would compile everything again", mini.build(code=3).stderr)
        mini.move_work(self.folder / "a (new) w\u00f6rk!")
        mini.build()
        self.assertIn("no work to do", output_of("ninja", "-C", mini.work / "stage3", "-n"))

    def test_offline_with_no_source(self):
        self.assertIn("--offline forbids a download", self.doctor("--offline", "--cache", self.folder))
        write(self.folder / "downloads/llvm-project-22.1.8.src.tar.xz", "")
        self.doctor("--offline", "--cache", self.folder, code=0)

    def test_a_prefix_that_cannot_be_replaced(self):
        (self.folder / "link").symlink_to("nowhere")
        self.assertIn("is a link to nothing", self.doctor("--prefix", self.folder / "link"))
        (self.folder / "prefix").mkdir()
        result = subprocess.run(["unshare", "-rm", "sh", "-c", 'mount --bind "$1" "$1" && exec "$0" doctor --preset core --prefix "$1"',
                                 LLBOOT, self.folder / "prefix"], text=True, capture_output=True, env=environment())
        if "unshare:" not in result.stderr:
            self.assertIn("is a mount point, so it cannot be replaced", result.stderr)

    def test_a_tmpfs_that_is_too_small(self):
        errors = self.doctor(env={**odd_file_system(f"FREE_BYTES={500 * GIB}", "TYPE=0x01021994"), "SLURM_MEM_PER_NODE": 6000})
        self.assertRegex(errors, "error: .* is a tmpfs that can take 5.9 GiB, and the work directory needs")

    def test_a_probe_for_gpus_that_fails_is_reported(self):
        script(self.folder / "bin/nvidia-smi", "echo Failed to initialize NVML: version mismatch; exit 18")
        path = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        self.assertIn("the probe for NVIDIA GPUs failed, so none is built for: Failed to initialize NVML", llboot("plan", env=path).stderr)
        self.assertIn("unknown, since nvidia-smi failed", llboot("gpus", env=path).stdout)

    def test_a_present_gpu_that_nothing_could_run_on(self):
        def errors(driver, *flags, code=3, **variables):
            script(self.folder / "bin/nvidia-smi", f"echo '7.5, GPU-aa, {driver}'; echo '9.0, GPU-bb, {driver}'")
            return self.doctor("--runtimes", "offload", "--tests", "none", "--cuda", "H100", "--cuda-path", self.folder / "cuda", *flags, code=code,
                               env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "LD_LIBRARY_PATH": self.folder / "driver", **variables})

        for name in "bin/ptxas", "bin/nvlink", "nvvm/libdevice/libdevice.10.bc", "../driver/libcuda.so.1":
            write(self.folder / "cuda" / name, "")
        write(self.folder / "cuda/include/cuda.h", "#define CUDA_VERSION 13000\n")
        self.assertRegex(errors("580.1", "--llvm", "19"), r"`verify` would run on this machine's sm_90 and fail.*cannot load them\n.*--cuda none")
        self.assertIn("the driver 550.54 cannot load what CUDA 13.0", errors("550.54"))
        self.assertIn(f"make a link of that name to {self.folder}/driver/libcuda.so.1", errors("580.1"))
        errors("550.54", CUDA_VISIBLE_DEVICES="GPU-aa", code=0)
        write(self.folder / "driver/libcuda.so", "")
        errors("580.1", code=0)


class Builds(TestCase):
    def test_a_variable_that_the_last_stage_refuses_stops_the_first(self):
        mini = Mini(self.folder, "--no-install")
        edit(mini.source / "llvm/CMakeLists.txt", "include_directories(include)", """include_directories(include)
if(REFUSED OR (CMAKE_C_COMPILER_ID STREQUAL GNU AND (LLVM_ENABLE_MODULES OR (LLVM_INCLUDE_TESTS AND EXISTS "${CMAKE_SOURCE_DIR}/picky"))))
  message(FATAL_ERROR "not like this")
endif()""")
        errors = mini.build("--cmake", "REFUSED=ON", code=3).stderr
        self.assertRegex(errors, r"(?s)the last stage would not configure with .*-DREFUSED=ON, and does without.*not like this")
        self.assertNotIn("stage2", errors)
        mini.build("--cmake", "LLVM_ENABLE_MODULES=ON", "--until", "probe")
        write(mini.source / "llvm/picky", "")
        mini.build("--cmake", "HARMLESS=ON", "--until", "probe")

    def test_a_file_that_the_systems_headers_break_stops_the_first_stage(self):
        mini = Mini(self.folder, "--runtimes", "compiler-rt")
        write(mini.source / "compiler-rt/lib/sanitizer_common/sanitizer_platform_limits_posix.cpp", "#include <linux/gone.h>\n")
        self.assertRegex(mini.build(code=3).stderr, r"does not compile with this system's headers:\n.*linux/gone.h")

    def test_a_cpu_that_only_the_source_can_refuse(self):
        mini = Mini(self.folder)
        write(mini.source / "llvm/lib/Target/X86/X86.td", 'def : ProcModel<"znver9">;\n')
        archive = shutil.make_archive(self.folder / "llvm-22.9.9", "tar", self.folder, "source")
        flags = ["--source", archive, "--sha256", output_of("sha256sum", archive).split()[0], "--until", "probe"]
        self.assertIn("LLVM 22.9.9 knows no CPU named zenver9", mini.build(*flags, "--cpu", "zenver9", code=3).stderr)
        mini.build(*flags, "--cpu", "znver9")

    def test_source_from_the_future_and_threads_that_run_out(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install")
        os.utime(mini.source / "llvm/CMakeLists.txt", (time.time() + 7200,) * 2)
        mini.build()
        self.assertEqual(mini.steps_run(), [])
        with open(mini.source / "llvm/CMakeLists.txt", "a") as file:
            file.write('add_custom_target(stop ALL COMMAND sh -c "echo what: Resource temporarily unavailable; echo PLEASE submit a bug report; '
                       'false" VERBATIM)\n')
        errors = mini.build(code=1).stderr
        self.assertIn("no more processes or threads could be started", errors)
        self.assertNotIn("crashed", errors)

    def test_an_old_install_on_the_library_path_does_not_reach_the_new_compilers(self):
        mini = Mini(self.folder, "--stages", "1")
        lists = mini.source / "llvm/CMakeLists.txt"
        edit(lists, "add_library(Core STATIC ${core})", 'add_library(Core SHARED ${core})\ntarget_link_libraries(Core Support)')
        edit(lists, "project(LLVM C CXX)", 'project(LLVM C CXX)\nset(CMAKE_POSITION_INDEPENDENT_CODE ON)\nset(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")')
        with open(lists, "a") as file:
            file.write('add_custom_command(TARGET clang POST_BUILD COMMAND sh -c "bin/clang --answer >answer.txt" VERBATIM)\n')
        mini.build()
        shutil.copytree(mini.prefix, self.folder / "elsewhere", symlinks=True)
        script(self.folder / "tools/cmake", f'case $LD_LIBRARY_PATH in *needed*) exec {shutil.which("cmake")} "$@";; esac; exit 127')
        edit(mini.source / "llvm/lib/Core/Answer.cpp", "return ", "return 1000 + ")
        mini.build("--no-install", env={"PATH": f"{self.folder}/tools:{os.environ['PATH']}",
                                        "LD_LIBRARY_PATH": f"{mini.prefix}/lib:{self.folder}/elsewhere/lib:/needed"})
        self.assertEqual(int((mini.work / "stage1/answer.txt").read_text()), MINI_ANSWER + 1000)

    def test_clang_v_with_a_gcc_outside_usr(self):
        libraries = self.folder / "gcc/lib64"
        shutil.copy(output_of("g++", "-print-file-name=libstdc++.so").strip(), write(libraries / "libstdc++.so.6", ""))
        for name in "gcc", "g++":
            script(self.folder / "gcc/bin" / name, f'[ "$1" = -print-file-name=libstdc++.so ] && exec echo {libraries}/libstdc++.so.6\n'
                                                   f'exec {shutil.which(name)} "$@"')
        mini = Mini(self.folder, "--stages", "1", "--host-cc", self.folder / "gcc/bin/gcc")
        mini.build()
        output_of(mini.prefix / "bin/clang", "-v")
        output_of(mini.prefix / "bin/clang++", write(self.folder / "a.cpp", "int main() { throw 1; }"), cwd=self.folder)
        self.assertIn(f"{libraries}/libstdc++.so.6", output_of("ldd", self.folder / "a.out"))


class Slurm(TestCase):
    def test_a_users_flag_replaces_llboots_of_that_kind(self):
        for theirs, expected in [
            ([], {"--exclusive", "--mem=0M"}), (["--mem-per-cpu=2G"], {"--exclusive", "--mem-per-cpu=2G"}), (["--mem=none"], {"--exclusive"}),
            (["--oversubscribe"], {"--oversubscribe"}), (["-c16", "--mem=60G"], {"-c16", "--mem=60G"}), (["--exclusive=none"], set()),
            (["--mem-bind=local"], {"--exclusive", "--mem=0M", "--mem-bind=local"}),
        ]:
            flags = jobs_for(*(f"--slurm-args={flag}" for flag in theirs))[1]["stage1"]["sbatch"]
            self.assertEqual({flag for flag in flags if flag.startswith(("--mem", "--excl", "--over", "-c", "--cpus"))}, expected)
        flags = jobs_for("--cuda", "8.0", "--slurm-gpu-partition", "g", "--slurm-gpu-args=--gpus=1 --mem-per-gpu=9G")[1]["install"]["sbatch"]
        self.assertEqual([flag for flag in flags if flag.startswith("--mem")], ["--mem-per-gpu=9G"])

    def test_no_job_is_missed_in_the_queue(self):
        mini = Mini(self.folder)
        submission = llboot("submit", "--script", *mini.arguments()).stdout
        plan = submission.split("<<'PLAN'\n")[1].split("\nPLAN\n")[0]
        llboot("job", "freeze", "--plan", "-", stdin=plan.encode())
        name = json.loads(plan)["slurm"][0]["sbatch"][0].partition("=")[2]
        variables = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "SQUEUE_PARTITION": "other"}
        script(self.folder / "bin/squeue", f'echo "6|{name}|COMPLETED|"; [ -n "$SQUEUE_PARTITION" ] && exit\n'
                                           f'case "$*" in *--all*--states=all*) echo "7|{name}|SUSPENDED|hidden";; esac')
        self.assertIn("run `scancel 7`", mini.build(env=variables, code=1).stderr)
        script(self.folder / "bin/squeue", "echo Unable to contact slurm controller >&2; exit 1")
        self.assertIn("squeue cannot tell", mini.build(env=variables, code=1).stderr)

    def test_distccd_takes_at_most_200_jobs(self):
        self.assertEqual(llboot_json("plan", "--jobs", 256, "--distcc", "big")["workers"], ["big:3632/200"])
        script(self.folder / "bin/distccd", "exit 1")
        self.assertIn("distccd takes at most 200 jobs", llboot("worker", "--work", self.folder, "--allow", "127.0.0.1", "--port", 0, "--jobs", 256,
                                                               code=None, env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}).stderr)


class Habits(TestCase):
    def test_variables_in_a_recipes_paths(self):
        recipe = write(self.folder / "llboot.yaml", "work: $SCRATCH/w\nprefix: ${APPS}-22/llvm\nknown: a$b.txt\n")
        write(self.folder / "a$b.txt", "")
        plan = llboot_json("plan", "--recipe", recipe, env={"SCRATCH": "/scratch/me", "APPS": "/apps"})
        self.assertEqual([plan["work"], plan["prefix"], plan["criteria"]["known"]], ["/scratch/me/w", "/apps-22/llvm", [f"{self.folder}/a$b.txt"]])
        errors = llboot("plan", "--recipe", recipe, env={"SCRATCH": "/s", "APPS": ""}, code=2).stderr
        self.assertIn("llboot.yaml:2: error: prefix has $APPS in it, which is not set", errors)

    def test_a_home_on_the_network_gets_a_local_disk_suggested(self):
        home = write(self.folder / "home/.profile", "").parent
        variables = {"HOME": home, "XDG_CACHE_HOME": ""}
        network = {**variables, **odd_file_system("TYPE=0x6969", f'ONLY_IN="{home}"')}
        self.assertRegex(llboot("doctor", "--preset", "runtimes", env=network, code=None).stderr, r"use --work /.*/llboot-home/llvm-runtimes-22.1.8")
        self.assertRegex(llboot("init", "--preset", "runtimes", "--output", "-", env=network).stdout, r"# work: /.*/llboot-home/llvm-runtimes")
        self.assertNotIn("use --work", llboot("doctor", "--preset", "runtimes", env=variables, code=None).stderr)

    def test_toolchains_that_differ_get_different_names(self):
        for flags, name in ([], "llvm-22.1.8"), (["--preset", "core"], "llvm-core-22.1.8"), (["--cpu", "znver3"], "llvm-znver3-22.1.8"):
            self.assertEqual(llboot_json("plan", *flags, env={"HOME": self.folder})["prefix"], f"{self.folder}/.local/opt/{name}")
        mini = Mini(self.folder, "--stages", "1", "--cpu", "x86-64-v2")
        mini.build()
        self.assertTrue((mini.prefix / "share/llboot/lmod/llvm/22.9.9-core-x86-64-v2.lua").exists())
        self.assertRegex(llboot_json("package", mini.prefix, cwd=self.folder)["archive"], "^llvm-core-x86-64-v2-22.9.9-")
        for folder in mini.prefix, mini.work:
            self.assertRegex(llboot("status", folder).stdout, "CPU:? +x86-64-v2")

    def test_a_work_directory_that_has_installed_keeps_its_names(self):
        receipt = {"llboot": "manifest", "format": 1, "llvm_version": "19.1.7", "preset": "core", "prefix": "/home/a/llvm-19.1.7", "recipe": {}}
        write(self.folder / "installed.json", json.dumps(receipt))
        plan = llboot_json("plan", "--llvm", "19", "--preset", "core", "--work", self.folder)
        self.assertEqual((plan["prefix"], plan["variant"]), ("/home/a/llvm-19.1.7", None))
        self.assertEqual(llboot_json("plan", "--llvm", "19", "--preset", "core", "--cpu", "znver3", "--work", self.folder)["variant"], "core-znver3")

    def test_modules_spack_readers_list_and_rollback(self):
        mini = Mini(self.folder, "--stages", "1", "--cuda", "8.0", "--cache", self.folder / "cache")
        site = {"LOADEDMODULES": "zlib/1.3:CUDA/12.6.0:cudnn/9", "CUDA_HOME": "/apps/cuda", "HOME": self.folder}
        self.assertIn(f"other users cannot read this install: {self.folder} has the mode 700", mini.build(env=site).stderr)
        self.assertIn('depends_on("CUDA/12.6.0")\nprepend', (mini.prefix / "share/llboot/lmod/llvm/22.9.9-core.lua").read_text())
        (external,) = json.loads((mini.prefix / "share/llboot/spack.yaml").read_text().partition("\n")[2])["packages"]["llvm"]["externals"]
        self.assertEqual((external["spec"].split()[:3], external["extra_attributes"]["compilers"]["cxx"]),
                         (["llvm@22.9.9", "+clang", "~flang"], f"{mini.prefix}/bin/clang++"))
        self.assertIn("no earlier install is kept", llboot("rollback", mini.prefix, code=3).stderr)

        running = (mini.prefix / "bin/clang").open("rb")
        self.addCleanup(running.close)
        edit(mini.source / "llvm/lib/Core/Answer.cpp", "return ", "return 1000 + ")
        mini.build(env=site)
        self.assertEqual(os.fstat(running.fileno()).st_nlink, 1)
        places = llboot_json("list", "--cache", self.folder / "cache", env=site)["places"]
        self.assertEqual([(place["kind"], place["llvm_version"], place["bytes"] > 0) for place in places],
                         [(kind, "22.9.9", True) for kind in ("install", "replaced install", "work")])

        write(mini.prefix / "share/llboot/site/clang.cfg", "-DMINE\n")
        for answer in MINI_ANSWER, MINI_ANSWER + 1000, MINI_ANSWER:
            llboot("rollback", mini.prefix)
            self.assertEqual(int(output_of(mini.prefix / "bin/clang", "--answer")), answer)
        self.assertEqual((mini.prefix / "share/llboot/site/clang.cfg").read_text(), "-DMINE\n")
        llboot("verify", mini.prefix)
        self.assertIn("install", mini.steps_run(env=site))
        llboot("clean", "--work", mini.work)
        self.assertEqual(list(self.folder.glob(".prefix*")), [])
