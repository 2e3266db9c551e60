"""What llboot is measured against: one Release stage by plain CMake and Ninja, in CPU time."""
import json
import math
import os
import random
import resource
import shlex
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SEED = 1
# They say what is built. The rest of llboot's variables say how.
SHARED_VARIABLES = ("LLVM_ENABLE_PROJECTS", "LLVM_TARGETS_TO_BUILD", "LLVM_ENABLE_RTTI", "LLVM_ENABLE_ZLIB", "LLVM_ENABLE_ZSTD",
                    "LLVM_ENABLE_LIBXML2", "LLVM_ENABLE_FFI", "LLVM_INCLUDE_BENCHMARKS", "Python3_EXECUTABLE")


def cpu_seconds(*argv: object, cwd: Path | None = None) -> float:
    """Runs a command, and returns the user and system time of it and its children."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(list(map(str, argv)), cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode:
        raise SystemExit(f"{argv[0]} failed:\n{result.stdout[-4000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@dataclass
class Estimate:
    seconds: float
    error: float  # the standard error
    method: str


class Baseline:
    def __init__(self, plan: dict[str, Any], folder: Path, *extra: str) -> None:
        self.folder = folder
        first, last = plan["stages"][0], plan["stages"][-1]["cmake"]
        self.configure_seconds = cpu_seconds(
            "cmake", "-G", "Ninja", "-S", Path(plan["source"], "llvm"), "-B", folder, "-DCMAKE_BUILD_TYPE=Release",
            f"-DCMAKE_C_COMPILER={first['cc']}", f"-DCMAKE_CXX_COMPILER={first['cxx']}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            *(f"-D{name}={last[name]}" for name in SHARED_VARIABLES if name in last), *extra)

    def build(self, *targets: str) -> float:
        return cpu_seconds("ninja", "-C", self.folder, f"-j{len(os.sched_getaffinity(0))}", *targets)

    def whole(self) -> Estimate:
        return Estimate(self.configure_seconds + self.build(), 0, "all of it was built")

    def compiles(self) -> list[list[str]]:
        """Those of the target `all`."""
        built = set(subprocess.run(["ninja", "-t", "commands", "all"], cwd=self.folder, text=True, stdout=subprocess.PIPE, check=True).stdout.split())
        commands = [shlex.split(entry["command"]) for entry in json.loads((self.folder / "compile_commands.json").read_text())]
        return sorted(argv for argv in commands if argv[argv.index("-o") + 1] in built)

    def sample(self, count: int) -> list[list[str]]:
        """The same each time, and ready to run: the headers that they include are generated."""
        compiles = self.compiles()
        chosen = random.Random(SEED).sample(compiles, min(count, len(compiles)))
        objects = [Path(argv[argv.index("-o") + 1]) for argv in chosen]
        self.build(*{f"cmake_object_order_depends_target_{part.removesuffix('.dir')}" for path in objects for part in path.parts if part.endswith(".dir")})
        for path in objects:
            (self.folder / path.parent).mkdir(parents=True, exist_ok=True)
        return chosen

    def estimate(self, sample: list[list[str]]) -> Estimate:
        total, times = len(self.compiles()), [cpu_seconds(*argv, cwd=self.folder) for argv in sample]
        error = total * statistics.stdev(times) * math.sqrt(1 / len(times) - 1 / total)
        return Estimate(self.configure_seconds + total * statistics.mean(times), error,
                        f"from {len(times)} of its {total} compiles, without links and TableGen")
