"""From flags and recipe files to a plan."""
import os
import re

from support import ROOT, TestCase, llboot, llboot_json, write

NO_GPUS = ["--cuda", "none", "--amdgpu", "none"]


def plan(*flags, **options):
    return llboot_json("plan", *flags, **options)


def step_ids(made):
    return [step["id"] for step in made["steps"]]


class Stages(TestCase):
    def test_the_default(self):
        made = plan(*NO_GPUS, env={"HOME": self.folder, "XDG_CACHE_HOME": self.folder / "c"})
        self.assertEqual((made["llvm_version"], made["max_failed"]), ("22.1.8", {"total": 10}))
        self.assertEqual(made["prefix"], f"{self.folder}/.local/opt/llvm-22.1.8")
        self.assertEqual(made["work"], f"{self.folder}/c/llboot/work/llvm-22.1.8")
        self.assertEqual([(stage["projects"], stage["runtimes"], stage["batch"], stage["pch"]) for stage in made["stages"]], [
            (["clang", "lld"], [], True, False),
            (["clang", "lld"], [], True, True),
            (["clang", "flang", "lld", "mlir"], ["compiler-rt", "flang-rt", "openmp", "offload"], False, True),
        ])
        self.assertEqual([stage["cxx"] for stage in made["stages"][1:]], [f"{made['work']}/stage{n}/bin/clang++" for n in (1, 2)])
        self.assertEqual(step_ids(made)[-13:], [
            "compare", "test.llvm", "test.clang", "test.flang", "test.lld", "test.mlir", "test.compiler-rt", "test.flang-rt",
            "test.openmp", "test.offload", "verdict", "install", "verify",
        ])
        self.assertEqual([path for path in self.folder.iterdir() if path.name != ".pyenv"], [])

    def test_what_is_thrown_away_does_not_depend_on_what_ships(self):
        small = plan("--preset", "core", *NO_GPUS, "--tests", "none")
        large = plan("--cuda", "8.0", "--amdgpu", "gfx90a", "--prefix", "/opt/x", "--max-failed", "3")
        self.assertEqual(small["stages"][:2], large["stages"][:2])

    def test_what_a_component_needs_is_added(self):
        for flags, projects, runtimes in [
            (["--projects", "flang", "--runtimes", "none"], ["clang", "flang", "mlir"], ["flang-rt"]),
            (["--preset", "core", "--runtimes", "offload"], ["clang", "lld"], ["openmp", "offload"]),
            (["--projects", "clang", "--runtimes", "offload", "--amdgpu", "gfx90a"], ["clang", "lld"], ["openmp", "offload"]),
            (["--preset", "core", "--projects", "+MLIR"], ["clang", "lld", "mlir"], []),
            (["--preset", "core", "--projects", "clang,openmp"], ["clang"], ["openmp"]),
            (["--preset", "core", "--runtimes", "offload", "--llvm", "18.1.8"], ["clang", "lld"], ["openmp"]),
            (["--preset", "core", "--projects", "flang", "--llvm", "21.1.8"], ["clang", "flang", "mlir"], ["flang-rt"]),
        ]:
            last = plan(*([] if "--amdgpu" in flags else NO_GPUS), *flags)["stages"][-1]
            self.assertEqual((last["projects"], last["runtimes"]), (projects, runtimes), flags)

    def test_batches_and_precompiled_headers_are_a_choice(self):
        for flags, batch, pch in [
            (["--batch", "none", "--pch", "off"], [False] * 3, [False] * 3),
            (["--batch=all", "--no-pch"], [True] * 3, [False] * 3),
            (["--stages", "2"], [True, False], [False, True]),
            (["--stages", "1", "--host-cc", "clang-22"], [False], [True]),
        ]:
            stages = plan(*flags)["stages"]
            self.assertEqual(["CMAKE_UNITY_BUILD" in stage["cmake"] for stage in stages], batch, flags)
            self.assertEqual(["LLBOOT_PCH" in stage["cmake"] for stage in stages], pch, flags)

    def test_jobs_follow_memory(self):
        self.assertEqual(plan("--memory", "1G")["jobs"], 1)
        self.assertEqual(plan("--memory", "4T")["jobs"] > 1, len(os.sched_getaffinity(0)) > 1)


class Gpus(TestCase):
    def test_the_lists_choose_back_ends_plugins_and_device_runtimes(self):
        made = plan("--llvm", "19", "--cuda", "8.0,9.0", "--amdgpu", "gfx90a:xnack+")
        self.assertEqual(made["targets"][1:], ["NVPTX", "AMDGPU"])
        self.assertEqual(made["gpus"], {"nvptx": ["sm_80", "sm_90"], "amdgpu": ["gfx90a:xnack+"]})
        cmake = made["stages"][-1]["cmake"]
        self.assertEqual(cmake["LIBOMPTARGET_DEVICE_ARCHITECTURES"], "sm_80;sm_90;gfx90a")
        self.assertEqual(cmake["LIBOMPTARGET_PLUGINS_TO_BUILD"], "host;cuda;amdgpu")
        self.assertEqual(made["stages"][0]["cmake"]["LLVM_TARGETS_TO_BUILD"], made["targets"][0])
        self.assertIn("no GPU offload is built", llboot("plan", *NO_GPUS).stdout)

    def test_a_list_as_one_string(self):
        for typed in "80;90", "8.0 9.0", "['8.0', '9.0']", "sm_80, compute_90, 8.0", "8,9":
            self.assertEqual(plan("--cuda", typed)["gpus"]["nvptx"], ["sm_80", "sm_90"], typed)

    def test_flags_then_the_environment_then_the_machine(self):
        write(self.folder / "nvidia-smi", "#!/bin/sh\nprintf '7.0\\n7.0\\n12.0\\n'\n").chmod(0o755)
        machine = {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        listed = {**machine, "EASYBUILD_CUDA_COMPUTE_CAPABILITIES": "8.6"}
        self.assertEqual(plan("--cuda", "9.0", env=listed)["gpus"]["nvptx"], ["sm_90"])
        self.assertEqual(plan(env=listed)["gpus"]["nvptx"], ["sm_86"])
        self.assertEqual(plan("--llvm", "19", env=machine)["gpus"]["nvptx"], ["sm_70"])
        found = llboot("gpus", "--llvm", "19", env=machine)
        self.assertIn("7.0 7.0 12.0 (from nvidia-smi)", found.stdout)
        self.assertIn("nvidia-smi: warning: LLVM 19 cannot compile for sm_120", found.stderr)

    def test_explicit_targets_win_with_a_warning(self):
        result = llboot("plan", "--json", "--targets", "host,amdgcn", "--cuda", "8.0", "--amdgpu", "gfx90a")
        self.assertIn("the cuda list (sm_80) is unused, because targets lacks NVPTX", result.stderr)
        self.assertIn('"LLVM_RUNTIME_TARGETS": "default;amdgcn-amd-amdhsa"', result.stdout)

    def test_a_limit_for_a_component_of_many_suites_gets_a_warning(self):
        self.assertIn("such as 'AddressSanitizer*'", llboot("plan", "--max-failed", "compiler-rt=3").stderr)
        self.assertNotIn("max_failed", llboot("plan", "--max-failed", "AddressSanitizer*=3").stderr)


class Refusals(TestCase):
    def test_flags(self):
        for flags, message in [
            ("--llvm 19 --cuda 12.0", "LLVM 21 is the first version that serves it"),
            ("--llvm 19 --cuda 9.0a", "LLVM 19 has no OpenMP device runtime for sm_90a"),
            ("--cuda Ampere", "8.0 for A100"),
            ("--cuda gfx90a", "put it in the amdgpu list"),
            ("--amdgpu gfx999", "no LLVM version that llboot knows has a GPU named gfx999"),
            ("--amdgpu gfx940 --llvm 21.1.8", "LLVM 20 is the last version"),
            ("--cuda 8.0 9.0", "a list is one word"),
            ("--preset cor", "did you mean 'core'?"),
            ("--projects clagn", "did you mean 'clang'?"),
            ("--prefx /x", "did you mean '--prefix'?"),
            ("--prefix", "needs a value"),
            ("--targets NVPTX", "could not compile for this machine"),
            ("--preset core --tests flang", "does not build"),
            ("--max-failed openmp=3", "write libomp"),
            ("--max-failed -1", "0 or more"),
            ("--jobs 0", "from 1 to"),
            ("--memory 8", "a size with a unit"),
            ("--stages 4", "one of 1, 2, 3"),
            ("--llvm 9", "knows no release of LLVM 9"), ("--llvm newest", "such as 22.1.8"),
            ("--llvm 19.1.6", "--sha256"),
            ("--llvm 12.0.1", "too old"),
            ("--source /no/such.tar.xz", "does not exist"),
            ("--source /usr", "is not LLVM's source"),
            ("--work /a --prefix /a/b", "lies inside the work directory"),
            ("--work /a;b", "CMake, clang or the linker would misread"),
            ("--work /100%", "has a '%' in it"),
            ("--distcc one,auto", "'auto' is not a worker"),
            ("--distcc one:70000", "'one:70000' is not a worker"),
            ("--distcc one/0", "'one/0' is not a worker"),
            ("--distcc=-oProxyCommand=x", "is not a worker"),
            ("--no-ccache --ccache-store /store", "ccache is not used"),
            ("--slurm-nodes 2 --distcc none", "would stand idle"),
            ("--slurm-gpu-partition gpu --cuda none --amdgpu none", "no GPU offload is built"),
            ("--preset runtimes --host-cc gcc", "need clang 22"),
            ("--known /no/such", "No such file"),
            ("--json --script", "exclude each other"),
        ]:
            result = llboot("plan", *flags.split(), code=2)
            self.assertIn(message, result.stderr, flags)
            self.assertEqual(result.stdout, "")

    def test_every_mistake_in_a_recipe_is_named_with_its_line(self):
        recipe = write(self.folder / "r.yaml", "jobs: many\nprefx: /a\ncuda: 8.0\ncuda_compute_capabilities: 9.0\nstages: [1, 2]\n")
        errors = llboot("plan", "--recipe", recipe, code=2).stderr
        self.assertEqual(re.findall(r"r\.yaml:(\d): error: (\w+ \w+)", errors), [
            ("1", "jobs cannot"), ("2", "unknown key"), ("4", "cuda_compute_capabilities is"), ("5", "stages takes"),
        ])
        self.assertIn("did you mean 'prefix'?", errors)

    def test_files_that_are_no_recipe(self):
        aliases = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12))
        for content, message in [
            ("cuda: [8.0\n", ":2: error: this is not valid YAML"),
            ("max_failed: {*Sanitizer*: 1}\n", "starts with * in quotes"),
            ("projects:\n\t- clang\n", "spaces and not tabs"),
            (b"# a\nprefix: /caf\xe9\n", ":2: error: this is not Unicode text"),
            ("preset:core\n", "a space after the colon"),
            ("jobs: 1\n---\njobs: 2\n", "a second YAML document"),
            ("cuda: " + "[" * 100, "nest more than"),
            (aliases, "counting what aliases repeat"),
            ("#" * 2**21, "larger than"),
            ("format: 2\n", "newer llboot"),
            ("llvm: 19\ncuda: 12.0\n", ":2: error: LLVM 19 cannot compile for sm_120"),
        ]:
            self.assertIn(message, llboot("plan", "--recipe", write(self.folder / "r.yaml", content), code=2).stderr)


class Recipes(TestCase):
    CLEAN = """llvm: 19.1.7
preset: core
prefix: ~/opt/llvm
memory: 8G
cuda: [8.0, 9.0]
amdgpu: [gfx90a]
host_cc: gcc
install_anyway: true
max_failed: {total: 3, clang: 0}
"""

    def from_recipe(self, content, *flags):
        write(self.folder / "llboot.yaml", content)
        return plan(*flags, cwd=self.folder)

    def test_as_people_save_and_type_it(self):
        expected = self.from_recipe(self.CLEAN)
        self.assertEqual((expected["max_failed"], expected["memory"]), ({"total": 3, "clang": 0}, 8 << 30))
        self.assertEqual(expected["prefix"], os.path.expanduser("~/opt/llvm"))
        for variant in [
            "\ufeff" + self.CLEAN, self.CLEAN.encode("utf-16"), self.CLEAN.replace("\n", "\r\n"), f"---\n{self.CLEAN}...\n",
            *(self.CLEAN.replace(old, new) for old, new in [
                ("host_cc", "Host-CC"), ("true", "ON"), ("true", "yes"), ("19.1.7", "llvmorg-19.1.7"), ("8G", "8 GiB"),
                ("[8.0, 9.0]", '"8.0;9.0"'), ("[8.0, 9.0]", "\n  - 8.0\n  - '9.0'"), ("amdgpu", "amd_gfx_list"),
                ("core", "Core"), ("clang: 0", "Clang: 0"), ("opt/llvm", "opt//llvm/"),
            ]),
        ]:
            self.assertEqual(self.from_recipe(variant), expected, variant)

    def test_flags_beat_the_recipe_and_the_recipe_the_preset(self):
        made = self.from_recipe(self.CLEAN + "stages: 2\n", "--cuda", "7.0", "--max-failed", "lld=1", "--max-failed", "5")
        self.assertEqual((made["gpus"]["nvptx"], len(made["stages"])), (["sm_70"], 2))
        self.assertEqual(made["max_failed"], {"total": 5, "clang": 0, "lld": 1})

    def test_paths_start_at_the_recipe(self):
        recipe = write(self.folder / "site/r.yaml", "prefix: ../out\ncmake: {A: b c, stage1.B: x, all.C: y}\n")
        made = plan("--recipe", recipe)
        self.assertEqual(made["prefix"], str(self.folder / "out"))
        self.assertEqual([[stage["cmake"].get(name) for name in "ABC"] for stage in made["stages"]],
                         [[None, "x", "y"], [None, None, "y"], ["b c", None, "y"]])

    def test_the_manual_has_every_key_and_its_recipes_plan(self):
        manual = (ROOT / "docs/recipes.md").read_text()
        keys = re.findall(r"^  --([\w-]+)", llboot("help", "keys").stdout, re.M)
        self.assertEqual([key for key in keys if f"`{key.replace('-', '_')}`" not in manual], [])
        for example in re.findall(r"```yaml\n(.*?)```", manual, re.S):
            self.assertTrue(self.from_recipe(example)["steps"])


class Commands(TestCase):
    def test_help_and_version(self):
        commands = re.findall(r"^  (\w+) ", llboot("--help").stdout, re.M)
        self.assertGreater(len(commands), 10)
        for command in commands:
            self.assertIn(f"usage: llboot {command}", llboot(command, "--help").stdout)
        self.assertRegex(llboot("--version").stdout, r"^llboot \d")
        self.assertIn("did you mean 'build'?", llboot("biuld", code=2).stderr)

    def test_doctor_reports_every_problem_at_once_and_build_starts_nothing(self):
        write(self.folder / "prefix/theirs", "")
        write(self.folder / "cmake", "#!/bin/sh\necho cmake version 3.16.3\n").chmod(0o755)
        flags = ["--host-cc", "/no/gcc", "--prefix", self.folder / "prefix", "--work", self.folder / "work"]
        old_cmake = {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        checks = llboot_json("doctor", *flags, code=3, env=old_cmake)["checks"]
        self.assertEqual([check["name"] for check in checks if check["result"] == "failed"], ["C compiler", "C++ compiler", "CMake", "prefix"])
        self.assertIn("apt-get install cmake", llboot("build", *flags, code=3, env=old_cmake).stderr)
        self.assertFalse((self.folder / "work").exists())
