"""Easyconfigs, made up here in the forms that real ones have."""
import hashlib
import json
import platform

from support import Mini, TestCase, llboot, llboot_json, write

HEAD = "name = 'LLVM'\nversion = '19.1.7'\n"
NO_GPUS = ["--cuda", "none", "--amdgpu", "none"]
PATCH = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n"
SITE = HEAD + f"""
description = \"\"\"A site's "compiler": # not a comment
on two lines\"\"\"
local_gcc = '13.3.0'  # a scratch variable
toolchain = {{'name': 'GCCcore', 'version': local_gcc}}
source_urls = ['https://mirror.example/llvm/%(version)s']
sources = [
    # the whole project
    'llvm-project-%(version)s.src.tar.xz',
]
patches = ['first.patch']
checksums = [
    {{'llvm-project-19.1.7.src.tar.xz':
     '{"ab" * 32}'}},
    '{hashlib.sha256(PATCH.encode()).hexdigest()}',
]
dependencies = [('zlib', '1.3.1'), ('Z3', '4.13.0', '-suffix')]
build_bolt = True
build_runtimes = True

if ARCH == 'no-such-cpu':
    patches += ['never.patch']
    build_bolt = False

if ARCH == "{platform.machine()}":
    patches += ['second.patch']
    build_lld = True
cuda_compute_capabilities = ['8.0', '9.0']
configopts = '-DA=1 '
configopts += "-DB='x y' --trace"
test_suite_max_failed = 10
test_suite_timeout_single = 2 * 90
test_suite_ignore_patterns = ["Driver/a.c", 'it\\'s: b']
"""


class Easyconfigs(TestCase):
    def file(self, content):
        return write(self.folder / "LLVM.eb", content)

    def test_a_sites_file(self):
        for name in "first", "second":
            write(self.folder / f"{name}.patch", PATCH)
        imported = llboot("import", self.file(SITE))
        plan = llboot_json("plan", "--recipe", write(self.folder / "llboot.yaml", imported.stdout), "--memory", "8G")
        self.assertEqual(plan, llboot_json("plan", "--recipe", self.folder / "LLVM.eb", "--memory", "8G"))
        expected = {
            "source": ["https://mirror.example/llvm/19.1.7/llvm-project-19.1.7.src.tar.xz"], "sha256": ["ab" * 32],
            "patches": [f"{self.folder}/first.patch", f"{self.folder}/second.patch"],
            "projects": ["clang", "flang", "mlir", "lld", "bolt"], "cuda": ["sm_80", "sm_90"], "cmake": ["OPENMP_ENABLE_OMPT_TOOLS=ON", "LIBOMP_OMPD_GDB_SUPPORT=OFF", "A=1", "B=x y"],
            "zlib": ["true"], "z3": ["true"], "zstd": ["false"], "test_timeout": ["180"], "ignore": ["Driver/a.c", "it's: b"],
        }
        self.assertEqual({key: plan["recipe"][key] for key in expected}, expected)
        self.assertEqual(("libcxx" in plan["tests"], "compiler-rt" in plan["tests"]), (True, False))
        for line, left_out in (4, "not a comment"), (7, "13.3.0"), (19, "-suffix"), (32, "--trace"):
            self.assertRegex(imported.stderr, f"LLVM.eb:{line}: warning: .*{left_out}")
            self.assertRegex(imported.stdout, f"\n# - .*{left_out}")

    def test_the_defaults_are_easybuilds(self):
        plan = llboot_json("plan", "--recipe", self.file(HEAD), *NO_GPUS)
        self.assertEqual((len(plan["stages"]), plan["components"]), (3, ["llvm", "clang", "flang", "mlir", "openmp", "offload"]))
        self.assertEqual([plan["recipe"][key][-1] for key in ("max_failed", "test_timeout", "shared", "zlib", "rtti", "ompt")],
                         ["total=0", "0", "false", "false", "true", "true"])

    def test_minimal(self):
        text = "name = 'LLVM'\nversion = '14.0.6'\nminimal = True\nbootstrap = False\nsources = ['llvm-%(version)s.src.tar.xz']\n"
        plan = llboot_json("plan", "--recipe", self.file(text), *NO_GPUS)
        self.assertEqual((len(plan["stages"]), plan["components"], plan["recipe"]["shared"]), (1, ["llvm"], ["false"]))

    def test_a_toolkit_brings_its_back_end(self):
        plan = llboot_json("plan", "--recipe", self.file(HEAD + "dependencies = [('CUDA', '12.6', '', SYSTEM)]"), *NO_GPUS)
        self.assertEqual(plan["targets"][1:], ["NVPTX"])

    def test_easybuilds_rules(self):
        write(self.folder / "l/LLVM/shared.patch", PATCH)
        (self.folder / "hwloc/lib").mkdir(parents=True)
        file = write(self.folder / "c/Clang/Clang.eb", HEAD + """patches = [{'name': 'shared.patch', 'alt_location': 'LLVM'}]
builddependencies = [('libxml2', '2.12.7'), ('SWIG', '4')]
dependencies = [('hwloc', '2.10.0'), ('GDB', '14')]
cuda_compute_capabilities = ['7.0']
python_bindings = True
build_lld = True
build_lldb = True
disable_werror = True
debug_tests = False
maxparallel = 1
""")
        site = {"EASYBUILD_CUDA_COMPUTE_CAPABILITIES": "9.0", "EBROOTHWLOC": self.folder / "hwloc"}
        result = llboot("plan", "--json", "--recipe", file, "--amdgpu", "none", env=site)
        plan = json.loads(result.stdout)
        expected = {"LIBOMP_USE_HWLOC": "ON", "LIBOMP_HWLOC_INSTALL_DIR": f"{self.folder}/hwloc", "LLVM_ENABLE_LIBXML2": "OFF",
                    "LIBOMPTARGET_DEVICE_ARCHITECTURES": "sm_90", "MLIR_ENABLE_BINDINGS_PYTHON": "OFF", "LLDB_ENABLE_SWIG": "OFF",
                    "LIBOMP_OMPD_GDB_SUPPORT": "ON", "FLANG_DEFAULT_LINKER": "lld", "OPENMP_ENABLE_WERROR": "OFF", "LIBC_WNO_ERROR": "ON"}
        self.assertEqual({name: plan["stages"][-1]["cmake"].get(name) for name in expected}, expected)
        self.assertEqual((plan["recipe"]["patches"], plan["jobs"]), ([f"{self.folder}/l/LLVM/shared.patch"], 1))
        self.assertNotIn("no counterpart", result.stderr)
        self.assertNotRegex(llboot("doctor", "--recipe", file, *NO_GPUS, code=None).stderr, "numpy|pybind11|swig")

    def test_a_patch_at_level_zero_and_python_files_are_built(self):
        mini = Mini(self.folder, "--stages", "1", "--projects", "clang,lld", "--runtimes", "none", "--no-ompt")
        write(mini.source / "clang/bindings/python/clang/cindex.py", "before\n")
        name = "clang/bindings/python/clang/cindex.py"
        write(self.folder / "zero.patch", f"--- {name}.orig\n+++ {name}\n@@ -1 +1 @@\n-before\n+after\n")
        mini.build("--recipe", self.file("name = 'LLVM'\nversion = '22.9.9'\npatches = ['zero.patch']\npython_bindings = True\n"))
        self.assertEqual((mini.prefix / "lib/python/clang/cindex.py").read_text(), "after\n")
        self.assertRegex((mini.prefix / "share/llboot/env.sh").read_text(), "PYTHONPATH=.*/lib/python")

    def test_the_summary_agrees_with_the_variables(self):
        flags = ["plan", "--recipe", self.file(HEAD + "build_targets = ['all']"), *NO_GPUS]
        self.assertEqual(llboot_json(*flags)["stages"][-1]["cmake"]["LIBOMPTARGET_PLUGINS_TO_BUILD"], "host;cuda;amdgpu")
        self.assertIn("the plugins for NVIDIA and AMD are built, but no device runtime", llboot(*flags).stdout)
        self.assertIn("plugins and device runtimes for NVIDIA and AMD are built", llboot(*flags, "--llvm", "21").stdout)

    def test_as_people_save_it(self):
        clean = llboot("import", self.file(SITE)).stdout
        self.assertIn("first.patch is not beside the easyconfig", clean)
        for saved in SITE.replace("\n", "\r\n").encode("utf-8-sig"), SITE.encode("utf-16"), SITE.replace("    ", "\t").strip():
            self.assertEqual(llboot("import", self.file(saved)).stdout, clean)

    def test_mistakes_name_their_line(self):
        write(self.folder / "first.patch", "changed")
        for text, line, message in [
            ("import os", 3, "expected an assignment, and found `import os`"),
            ("for a in b:\n  c = 1", 3, "expected an assignment"),
            ("a = open('x')", 3, "found `open('x')`"),
            ("a = f'{version}'", 3, "expected a plain value"),
            ("a = '%s' % version", 3, "found `% version`"),
            ("a = [\n  'x'\n  'y']", 5, "expected a comma or ]"),
            ("a = [1,\n", 4, "the end of the file"),
            ("a = 'open\nb = 'x'", 3, "no closing quote"),
            ("a = missing", 3, "'missing' has no value"),
            ("if ARCH == 'x':\n  a = 1\nelse:\n  a = 2", 5, "found `else:`"),
            ("if ARCH == 'x':\n  a = len(b)", 4, "expected a plain value"),
            ("a = 1\n  b = 2", 4, "indented"),
            ("a =\u00a01", 3, "no-break space"),
            ("a = 9999999999 * 9999999999", 3, "ordinary size"),
            ("a = " + "[" * 99, 3, "nested more than 16"),
            ("a = 'xx'\n" + "a += a\n" * 99, 21, "more than 1 MiB"),
            ("bootstrap = 'False'", 3, 'bootstrap is "False"'),
            ("minimal = True\nbuild_lld = True", 4, "contradict each other"),
            ("test_suite_max_failed = 'many'", 3, "many"),
            ("patches = ['%(namelower)s.patch']", 3, "template"),
            (f"patches = ['first.patch']\nchecksums = [{{'first.patch': '{'0' * 64}'}}]", 4, "has the SHA-256"),
            ("name = 'GCC'", 3, "its name is GCC"),
            ("easyblock = 'CMakeMake'\nsources = [SOURCE_TAR_GZ % version]", 3, "its easyblock is CMakeMake"),
            ("patches = [('a.patch', 'clang')]", 3, "cannot apply"),
        ]:
            result = llboot("import", self.file(HEAD + text), code=2)
            self.assertEqual(result.stdout, "")
            self.assertTrue(any(f"LLVM.eb:{line}: error:" in each and message in each for each in result.stderr.splitlines()),
                            (text, result.stderr))
