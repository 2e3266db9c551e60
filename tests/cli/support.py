"""What the tests share: running llboot, LLVM's real source and lit, and the miniature project."""
import functools
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LLBOOT = str(Path(os.environ.get("LLBOOT_BUILD", ROOT / "build"), "llboot"))
# The one thing that outlives a run: LLVM's source, downloaded and unpacked.
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "llboot")
GPU_VARIABLES = ("EASYBUILD_", "CUDA", "TORCH_", "AMDGPU_", "PYTORCH_", "ROCM_")
# 101 + 102 + 103 + 104 + 105, 1100 from Wide.cpp, and 1 + 2 + 3
MINI_ANSWER = 1621


def scratch_folder():
    return Path(tempfile.mkdtemp(dir=os.environ["LLBOOT_SCRATCH"])).resolve()


def environment(extra=None):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(GPU_VARIABLES)}
    kept["XDG_CACHE_HOME"] = os.path.join(os.environ["LLBOOT_SCRATCH"], "cache")
    return {**kept, **{name: str(value) for name, value in (extra or {}).items()}}


def llboot(*args, code=0, cwd=None, env=None, stdin=b""):
    """Runs llboot and checks its exit code; None accepts any but a crash."""
    argv = [LLBOOT, *map(str, args)]
    result = subprocess.run(argv, cwd=cwd or "/", env=environment(env), input=stdin, capture_output=True)
    result.stdout = result.stdout.decode(errors="replace")
    result.stderr = result.stderr.decode(errors="replace")
    if result.returncode not in ((0, 1, 2, 3) if code is None else (code,)):
        raise AssertionError(f"{argv} exited with {result.returncode}, not {code}:\n{result.stdout[-4000:]}\n{result.stderr[-6000:]}")
    return result


def llboot_json(*args, **options):
    return json.loads(llboot(*args, "--json", **options).stdout)


def output_of(*argv, **options):
    result = subprocess.run(list(map(str, argv)), text=True, capture_output=True, **options)
    assert result.returncode == 0, f"{argv} failed:\n{result.stdout[-4000:]}\n{result.stderr[-4000:]}"
    return result.stdout


def diff_of(*arguments, **options):
    return subprocess.run(["diff", *map(str, arguments)], capture_output=True, **options).stdout


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def script(path, text):
    write(path, f"#!/bin/sh\n{text}\n").chmod(0o755)
    return path


def debians_rocm():
    return next(Path("/usr/lib").glob("*/amdgcn")).parent


@functools.lru_cache(maxsize=None)
def recent_rocm():
    """Debian's, with the one constant that it lacks for today's clang."""
    folder = scratch_folder()
    shutil.copytree(debians_rocm() / "amdgcn", folder / "amdgcn")
    output_of("clang-22", "--target=amdgcn-amd-amdhsa", "-nogpulib", "-emit-llvm", "-c", "-x", "ir", "-", "-o", folder / "amdgcn/bitcode/oclc_abi_version_600.bc",
              input="@__oclc_ABI_version = linkonce_odr hidden addrspace(4) constant i32 600")
    return folder


def git(folder, *arguments):
    identity = ["-c", "user.name=llboot tests", "-c", "user.email=tests@example.invalid", "-c", "init.defaultBranch=main"]
    return output_of("git", "-C", folder, *identity, *arguments).strip()


def commit_all(folder, message="change"):
    if not (folder / ".git").exists():
        git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@functools.lru_cache(maxsize=None)
def odd_file_system(*defines):
    """The environment in which llboot sees a file system as tests/shim describes it."""
    library = scratch_folder() / "shim.so"
    output_of("gcc", "-D_GNU_SOURCE", *(f"-D{define}" for define in defines), "-shared", "-fPIC", "-o", library,
              ROOT / "tests/shim/file_system.c")
    return {"LD_PRELOAD": library}


def module_commands(scratch):
    """For each way to load a toolchain: bash's commands, and what of share/llboot they take as $0."""
    (command,) = ROOT.glob("build/modules/usr/lib/*/modulecmd.tcl")
    extension = command.with_name("libtclenvmodules.so")
    copy = write(scratch / "modulecmd.tcl", re.sub(r"/usr/lib/\S*libtclenvmodules.so", str(extension), command.read_text()))
    load = ' && module use "$0" "$1" && module load llvm/22.9.9-core'
    lmod = ". /usr/share/lmod/lmod/init/bash" + load
    environment_modules = f'module() {{ eval "$(tclsh {copy} bash "$@")"; }}' + load
    return [('. "$0"', "env.sh"), (lmod, "lmod"), (lmod, "modulefiles"), (environment_modules, "modulefiles")]


def obey_signals():
    """Undoes what nohup or a shell's & did to the tests themselves."""
    for number in signal.SIGHUP, signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


@functools.lru_cache(maxsize=None)
def real_source():
    """LLVM 22.1.8, as `llboot fetch` gets it. LLBOOT_TEST_SOURCE names a tree to use instead."""
    if os.environ.get("LLBOOT_TEST_SOURCE"):
        return Path(os.environ["LLBOOT_TEST_SOURCE"])
    return Path(llboot("fetch", "--llvm", "22.1.8", "--cache", CACHE, "--work", CACHE / "work/llboot-tests").stdout.strip())


def real_lit():
    return real_source() / "llvm/utils/lit/lit.py"


@functools.lru_cache(maxsize=None)
def python_with_psutil():
    stage = llboot_json("plan")["stages"][0]
    return stage["cmake"]["Python3_EXECUTABLE"]


def installed_llvm():
    return Path(shutil.which("clang-22")).resolve().parents[1]


BODIES = {
    "pass": "RUN: true\n",
    "fail": "RUN: false\n",
    "xfail": "XFAIL: *\nRUN: false\n",
    "xpass": "XFAIL: *\nRUN: true\n",
    "unsupported": "REQUIRES: nothing-has-this\nRUN: true\n",
    "unresolved": "no commands\n",
    "hang": "RUN: sleep 60\n",
}


def tests_of(folder="", **counts):
    """tests_of("a/", passing=2, fail=1) is a/pass0.test, a/pass1.test and a/fail0.test."""
    counts["pass"] = counts.pop("passing", 0)
    return {f"{folder}{kind}{i}.test": BODIES[kind] for kind, n in counts.items() for i in range(n)}


def write_suite(folder, name, tests, test_format="ShTest(True)"):
    shutil.rmtree(folder, ignore_errors=True)
    write(folder / "lit.cfg", f"""import os, lit.formats
config.name = {name!r}
config.suffixes = [".test"]
config.test_format = lit.formats.{test_format}
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(lit_config.params["scratch"], {folder.name!r})
""")
    for path, body in tests.items():
        write(folder / path, body)
    return folder


class LitRun:
    """Runs the real lit on {suite name: {path: body}}, and keeps its log, JSON and XML."""

    def __init__(self, suites, *options):
        self.folder = scratch_folder()
        self.log, self.json, self.xml = (self.folder / f"run.{kind}" for kind in ("log", "json", "xml"))
        self.suites = [
            tests if isinstance(tests, Path) else write_suite(self.folder / f"suite{i}", name, tests)
            for i, (name, tests) in enumerate(suites.items())
        ]
        self.argv = [
            python_with_psutil(), "-B", real_lit(), f"-Dscratch={self.folder}/out", "-o", self.json,
            "--xunit-xml-output", self.xml, *(options or ["-sv"]), *self.suites,
        ]
        with open(self.log, "wb") as log:
            subprocess.run(self.argv, stdout=log, stderr=log, env=environment({"PYTHONUNBUFFERED": 1}))
        self.files = [self.log, self.json, self.xml]


class TestCase(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = scratch_folder()
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)


class Mini:
    """A copy of tests/mini, with a work directory and a prefix beside it."""

    def __init__(self, folder, *flags):
        self.source, self.work, self.prefix = folder / "source", folder / "work", folder / "prefix"
        shutil.copytree(ROOT / "tests/mini", self.source)
        write(self.source / "installed-llvm.txt", str(installed_llvm()))
        write(self.source / "lit.txt", str(real_lit()))
        self.flags = [
            "--source", self.source, "--work", self.work, "--prefix", self.prefix, "--preset", "core",
            "--cuda", "none", "--amdgpu", "none", "--jobs", "2", "--libxml2", "off", "--libffi", "off",
            "--cmake", "LLVM_INSTALL_TOOLCHAIN_ONLY=ON", *flags,
        ]

    def set_major(self, major):
        edit(self.source / "cmake/Modules/LLVMVersion.cmake", "MAJOR 22", f"MAJOR {major}")

    def move_work(self, folder):
        self.work = self.flags[self.flags.index("--work") + 1] = folder

    def suite(self, component, name, tests):
        write_suite(self.source / "llvm/test" / component, name, tests)

    def arguments(self, *flags):
        tests = [] if "--tests" in self.flags + list(flags) else ["--tests", "none"]
        boost = [] if "--boost" in self.flags + list(flags) else ["--boost", "none"]
        store = [] if "--store" in self.flags + list(flags) else ["--store", "off"]
        return [str(word) for word in (*self.flags, *tests, *boost, *store, *flags)]

    def build(self, *flags, **options):
        return llboot("build", *self.arguments(*flags), **options)

    def start(self, *flags, env=None):
        argv = [LLBOOT, "build", *self.arguments(*flags)]
        return subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment(env),
                                preexec_fn=obey_signals)

    def steps_run(self, *flags, **options):
        lines = self.build(*flags, **options).stderr.splitlines()
        return [line.split()[1].rstrip(",") for line in lines if line.startswith("[") and "] probe" not in line]

    def answer(self, stage):
        return int(output_of(self.work / f"stage{stage}/bin/clang", "--answer"))

    def objects(self, stage):
        """{name: time of writing}"""
        return {path.name if "Unity" not in path.parts else f"{path.parents[1].name}/{path.name}": path.stat().st_mtime_ns
                for path in (self.work / f"stage{stage}").rglob("*.o")}

    def rebuilt(self, stage, before):
        return sorted(name for name, time in self.objects(stage).items() if before.get(name) != time)

    def record(self, stage, pattern):
        (path,) = (self.work / f"stage{stage}").rglob(f"{pattern}.o.llboot")
        return json.loads(path.read_text())

    def manifest(self):
        return json.loads((self.prefix / "share/llboot/manifest.json").read_text())
