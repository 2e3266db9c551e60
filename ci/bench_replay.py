#!/usr/bin/env python3
"""Holds `llboot report --cores N` against real runs of the runner, the launcher, Ninja and lit.

The miniature project gets many files and tests that sleep for seeded times, so that two cores can run 64 jobs.
A build with 16 jobs is replayed, and then really run with 64.
    usage: ci/bench_replay.py LLVM_SOURCE
"""
import random
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from baseline import cpu_seconds
from bench import LLBOOT, read_json, row

LIBRARIES, FILES, TESTS, RECORDED_JOBS = 4, 40, 150, 16
STAND_IN = """#!/bin/sh
for word; do case $word in *-takes-*.c) seconds=${word##*-takes-} && sleep "${seconds%.c}" ;; esac; done
exec gcc "$@"
"""
SUITE = """import lit.formats
config.name = "{name}"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(True)
config.test_exec_root = lit_config.params["scratch"] + "/{name}"
"""


def make_project(source: Path, llvm: Path) -> None:
    """Most jobs are short and a few are long, and half of the libraries wait for a generator."""
    chance = random.Random(1)
    shutil.copytree(Path(__file__).resolve().parents[1] / "tests/mini", source)
    (source / "installed-llvm.txt").write_text("/usr/lib/llvm-22")
    (source / "lit.txt").write_text(str(llvm / "llvm/utils/lit/lit.py"))
    lines = ["add_custom_command(OUTPUT made COMMAND sleep 3 COMMAND touch made DEPENDS Library0)", "add_custom_target(generate DEPENDS made)"]
    for library in range(LIBRARIES):
        names = [f"{library}-{file}-takes-{chance.lognormvariate(0.7, 0.8):.2f}.c" for file in range(FILES)]
        for name in names:
            (source / "llvm" / name).write_text("typedef int nothing;\n")
        lines += [f"add_library(Library{library} STATIC {' '.join(names)})", f"add_dependencies(Library{library} generate)" * (library > 1)]
    with open(source / "llvm/CMakeLists.txt", "a") as lists:
        print(*lines, sep="\n", file=lists)
    for component, name in ("clang", "Clang"), ("lld", "lld"):
        folder = source / "llvm/test" / component
        folder.mkdir(parents=True)
        (folder / "lit.cfg").write_text(SUITE.format(name=name))
        for test in range(TESTS):
            (folder / f"{test:03}.test").write_text(f"RUN: sleep {chance.lognormvariate(-0.5, 1):05.2f}\n")


def build(scratch: Path, jobs: int) -> float:
    work = scratch / str(jobs)
    cpu_seconds(LLBOOT, "build", "--source", scratch / "source", "--work", work, "--preset", "core", "--stages", 1, "--no-install",
                "--tests", "clang,lld", "--cuda", "none", "--amdgpu", "none", "--host-cc", scratch / "gcc", "--host-cxx", "g++", "--jobs", jobs)
    return float(read_json(LLBOOT, "report", work, "--json")["timeline"]["seconds"])


def main() -> None:
    llvm = Path(sys.argv[1]).resolve() if len(sys.argv) == 2 else sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="llboot-bench-") as name:
        scratch = Path(name)
        make_project(scratch / "source", llvm)
        (scratch / "gcc").write_text(STAND_IN)
        (scratch / "gcc").chmod(0o755)
        for jobs in RECORDED_JOBS, 64:
            real = build(scratch, jobs)
            replayed = read_json(LLBOOT, "report", scratch / str(RECORDED_JOBS), "--cores", jobs, "--json")["seconds"]
            row(f"{jobs} jobs", f"{real:.1f} s really, and {replayed:.1f} s replayed: {replayed / real - 1:+.1%}")


if __name__ == "__main__":
    main()
