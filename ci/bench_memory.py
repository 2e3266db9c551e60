#!/usr/bin/env python3
"""Compiles large and small files of flang 19 at --jobs 8 --memory 8G, and watches from outside.

Ten times a second it adds up the resident memory of all that llboot started, and counts the
compilers. Exits with 1 if the sum left the budget, or if small files never ran side by side.
The first run also builds the table generators.
    usage: ci/bench_memory.py WORK [FLAGS OF llboot build...]
"""
import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

GIB = 1 << 30
BUDGET = 8 * GIB
FILES = {
    "Evaluate": ["fold-integer", "fold-logical", "fold-real", "tools"],
    "Semantics": ["check-omp-structure", "expression", "resolve-names"],
    "Parser": ["Fortran-parsers"],
    "Common": ["Fortran", "Fortran-features", "Version", "default-kinds", "idioms"],
    "Decimal": ["binary-to-decimal", "decimal-to-binary"],
}


def sample(root: psutil.Process) -> tuple[int, int]:
    """Resident bytes, and the number of compilers."""
    resident = compilers = 0
    for process in root.children(recursive=True):
        try:
            resident += process.memory_info().rss
            compilers += process.name().startswith(("clang", "cc1plus"))
        except psutil.NoSuchProcess:
            pass
    return resident, compilers


def main() -> int:
    work = Path(sys.argv[1]).resolve()
    build = [str(Path(__file__).resolve().parents[1] / "build/llboot"), "build", "--work", str(work), "--plain", "--llvm", "19.1.7",
             "--stages", "1", "--projects", "flang", "--runtimes", "none", "--cuda", "none", "--amdgpu", "none",
             "--tests", "none", "--no-install", "--jobs", "8", "--memory", "8G", *sys.argv[2:]]
    objects = [f"tools/flang/lib/{library}/CMakeFiles/Fortran{library}.dir/{name}.cpp.o"
               for library, names in FILES.items() for name in names]
    subprocess.run([*build, "--target", "omp_gen,acc_gen"], check=True)
    for name in objects:  # with no records, the launcher has only its shipped table
        for path in (work / "stage1").glob(f"{name}*"):
            path.unlink()

    samples = []
    with psutil.Popen([*build, "--target", ",".join(objects)]) as run:
        while run.poll() is None:
            samples.append(sample(run))
            time.sleep(0.1)
    if run.returncode:
        return 1
    peaks = sorted((json.loads((work / f"stage1/{name}.llboot").read_text())["peak_memory"], Path(name).stem)
                   for name in objects)
    for peak, name in peaks:
        print(f"{peak / GIB:5.2f} GiB  {name}")
    resident, compilers = map(max, zip(*samples))
    print(f"the 8 largest together: {sum(peak for peak, _ in peaks[-8:]) / GIB:.1f} GiB")
    print(f"seen at most: {resident / GIB:.1f} GiB of {BUDGET // GIB}, and {compilers} compilers at once")
    return int(resident > BUDGET or compilers < 3)


sys.exit(main())
