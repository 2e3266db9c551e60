#!/usr/bin/python3
"""Configures every stage of the recipes in ci/matrix.yaml with the real CMake, on real LLVM source.

Each stage must use all its variables and pass `ninja -n`. Then the runtimes' own CMake run, which
a build reaches only after hours, must pass too and have the cache and targets that the case
expects. An installed LLVM 22 stands in for the compilers that would have been built by then.
First run: tools/packages.sh llboot toolchain runtimes check matrix && make
That replaces any other version of libc++. The case `everything` also needs nanobind from LLVM 20
on, which Debian 12 lacks and conda-forge has.
    usage: ci/matrix.py [CASE|VERSION]...      as in: ci/matrix.py full-llvm 21.1.8
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable

import yaml

ROOT = Path(__file__).resolve().parents[1]
LLBOOT = Path(os.environ.get("LLBOOT_BUILD", ROOT / "build"), "llboot")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "llboot")
INSTALLED = Path(shutil.which("clang-22") or "clang-22").resolve().parent
TESTS_VERSION = "22.1.8"  # its source is shared with the tests
Table = dict[str, Any]


class Failure(Exception):
    pass


def run(*argv: object) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(list(map(str, argv)), text=True, capture_output=True, cwd=ROOT,
                            env={"PATH": os.environ["PATH"], "HOME": str(Path.home())})
    if result.returncode:
        raise Failure(f"{argv[0]} failed:\n{result.stdout[-1500:]}{result.stderr[-3000:]}")
    return result


def source_of(version: str) -> str:
    if version == TESTS_VERSION and os.environ.get("LLBOOT_TEST_SOURCE"):
        return os.environ["LLBOOT_TEST_SOURCE"]
    name = "llboot-tests" if version == TESTS_VERSION else f"llboot-tests-{version}"
    argv = [str(LLBOOT), "fetch", "--preset", "minimal", "--llvm", version, "--cache", str(CACHE), "--work", str(CACHE / "work" / name)]
    return subprocess.run(argv, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=True).stdout.strip()


def lend_tools(stage: Path) -> None:
    (stage / "bin").mkdir(parents=True, exist_ok=True)
    tools = {tool.name: tool for tool in INSTALLED.iterdir()}
    for name, tool in {"flang": INSTALLED / "flang-new", **tools}.items():
        if not os.path.lexists(stage / "bin" / name):
            (stage / "bin" / name).symlink_to(tool)


def check_folder(folder: Path, expected: Table) -> None:
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (folder / "CMakeCache.txt").read_text(), re.M))
    for name, value in expected.get("cache", {}).items():
        if cache.get(name) != value:
            raise Failure(f"{folder.name} has {name}={cache.get(name)}, not {value}")
    targets = {line.rpartition(": ")[0] for line in run("ninja", "-C", folder, "-t", "targets", "all").stdout.splitlines()}
    if missing := set(expected.get("targets", "").split()) - targets:
        raise Failure(f"{folder.name} lacks the targets {' '.join(sorted(missing))}")


def nested_configures(stage: Path) -> dict[Path, list[str]]:
    """The CMake commands that the stage's build would run for its runtimes, by their folders."""
    lines = run("ninja", "-C", stage, "-t", "commands", "runtimes-configure").stdout.splitlines()
    commands = [shlex.split(line) for line in lines if " --no-warn-unused-cli " in line]  # cd FOLDER && cmake ... && ...
    return {Path(words[1]): words[3:words.index("&&", 3)] for words in commands}


def configure_runtimes(stage: Path) -> None:
    folder = stage / "runtimes/runtimes-bins"
    # libc++ looks for the CMake package of the compiler's version, which is the stand-in's here.
    packages = [INSTALLED.parent / "lib/cmake/clang", "/usr/lib/cmake/clang-22", "/lib/cmake/clang-22"]
    for builtins, command in nested_configures(stage).items():  # from 22 on, their tests need what that writes
        if builtins.name == "builtins-bins":
            run(*command, "-B", builtins)
    run(*nested_configures(stage)[folder], "-B", folder, f"-DCMAKE_IGNORE_PATH={';'.join(map(str, packages))}")


def check_stage(plan: Table, stage: Table, unused: str, seen: set[str]) -> None:
    folder, steps = Path(stage["folder"]), {step["id"]: step["argv"] for step in plan["steps"]}
    configure, build = steps[f"{folder.name}.configure"], steps[f"{folder.name}.build"]
    key = " ".join(configure + build).replace(plan["work"], "")
    if key not in seen or stage is plan["stages"][-1]:
        run(*steps[f"{folder.name}.prepare"])
        warnings = run(*configure).stderr.partition("were not used by the project:")[2]
        if names := set(re.findall(r"^    (\S+)$", warnings, re.M)) - set(unused.split()):
            raise Failure(f"{folder.name} does not use {' '.join(sorted(names))}")
        run(*build, "-n")
        lend_tools(folder)
        if stage["runtimes"] and plan["preset"] != "runtimes":
            configure_runtimes(folder)
        seen.add(key)
    lend_tools(folder)


def check_case(case: Table, version: str, work: Path, seen: set[str]) -> None:
    major = version.split(".")[0]
    case = {**case, **case.get(f"on {major}", {})}
    flags = ["--source", source_of(version), "--work", work, *case["flags"].split()]
    flags += [f"{gpus}=none" for gpus in ("--cuda", "--amdgpu") if gpus not in flags and "--recipe" not in flags]
    run(LLBOOT, "fetch", *flags)
    plan = json.loads(run(LLBOOT, "plan", "--json", *flags).stdout)
    stages = plan["stages"][:1] + [plan[key] for key in ["instrumented_stage"] if key in plan] + plan["stages"][1:]
    # Only that it is there matters to CMake, but clang reads it while CMake probes.
    (work / "profile").mkdir()
    (work / "profile/empty.proftext").write_text(":ir\n")
    run(INSTALLED / "llvm-profdata", "merge", work / "profile/empty.proftext", "-o", work / "profile/clang.profdata")
    for stage in stages:
        check_stage(plan, stage, case.get("unused", ""), seen)
    last = Path(stages[-1]["folder"])
    for run_of_tests in plan["test_runs"].values():
        check_folder(Path(run_of_tests["folder"]), {"targets": run_of_tests["target"]})
    check_folder(last, case.get("stage", {}))
    if "runtimes" in case:
        check_folder(last / "runtimes/runtimes-bins", case["runtimes"])


def passes(name: str, check: Callable[..., None], *arguments: object) -> bool:
    try:
        check(*arguments)
    except Failure as failure:
        print(f"{name}: FAILED\n{failure}", flush=True)
        return False
    print(f"{name}: ok", flush=True)
    return True


def sum_up(results: list[bool]) -> int:
    """Prints the totals and returns the exit code. To have checked nothing is a failure."""
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return int(not results or not all(results))


def main() -> int:
    cases = yaml.load((ROOT / "ci/matrix.yaml").read_text(), yaml.BaseLoader)
    names = [word for word in sys.argv[1:] if not word[0].isdigit()] or list(cases)
    versions = [word for word in sys.argv[1:] if word[0].isdigit()]
    seen: set[str] = set()
    results: list[bool] = []
    for name in names:
        for version in cases[name]["versions"].split():
            if versions and version not in versions:
                continue
            with tempfile.TemporaryDirectory(prefix="llboot-matrix-") as scratch:
                results.append(passes(f"{name} {version}", check_case, cases[name], version, Path(scratch, "work"), seen))
    return sum_up(results)


if __name__ == "__main__":
    sys.exit(main())
