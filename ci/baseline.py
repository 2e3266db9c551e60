"""What llboot is measured against: one Release stage by plain CMake and Ninja, in CPU time."""
import math
import os
import random
import shlex
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Callable, TypeVar

from recorded import logged_seconds

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0))
SEED = 1
# They say what is built. The rest of llboot's variables say how.
SHARED_VARIABLES = ("LLVM_ENABLE_PROJECTS", "LLVM_TARGETS_TO_BUILD", "LLVM_ENABLE_RTTI", "LLVM_ENABLE_ZLIB", "LLVM_ENABLE_ZSTD",
                    "LLVM_ENABLE_LIBXML2", "LLVM_ENABLE_FFI", "LLVM_INCLUDE_BENCHMARKS", "Python3_EXECUTABLE")


def cpu_seconds(*argv: object, cwd: Path | None = None) -> float:
    """Runs a command, and returns the user and system time of it and its children."""
    with subprocess.Popen(list(map(str, argv)), cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{argv[0]} failed:\n{output[-4000:]}")
    return usage.ru_utime + usage.ru_stime


def on_every_core(measure: Callable[[list[str]], Result], commands: list[list[str]]) -> list[Result]:
    """As in a build: a compile takes more CPU time when the cores beside it are busy."""
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(measure, commands))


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
            f"-DCMAKE_C_COMPILER={first['cc']}", f"-DCMAKE_CXX_COMPILER={first['cxx']}",
            *(f"-D{name}={last[name]}" for name in SHARED_VARIABLES if name in last), *extra)

    def build(self, *targets: str) -> float:
        return cpu_seconds("ninja", "-C", self.folder, f"-j{CORES}", *targets)

    def whole(self) -> Estimate:
        return Estimate(self.configure_seconds + self.build(), 0, "all of it was built")

    @cached_property
    def commands(self) -> list[list[str]]:
        lines = subprocess.run(["ninja", "-t", "commands", "all"], cwd=self.folder, text=True, stdout=subprocess.PIPE, check=True).stdout
        return [shlex.split(line) for line in lines.splitlines()]

    def compiles(self) -> list[list[str]]:
        return sorted(argv for argv in self.commands if "-MD" in argv and "-c" in argv)

    def generate_headers(self) -> None:
        """Not through Ninja, which would first build libraries that the headers do not need."""
        for words in self.commands:
            argv = words[3:]
            if words[0] == "cd" and "&&" not in argv and "-E" not in argv and Path(argv[0]).exists() and not words[1].endswith("/Headers"):
                cpu_seconds(*argv, cwd=Path(words[1]))

    def sample(self, count: int) -> list[list[str]]:
        """The same each time."""
        compiles = self.compiles()
        chosen = random.Random(SEED).sample(compiles, min(count, len(compiles)))
        for argv in chosen:
            (self.folder / argv[argv.index("-o") + 1]).parent.mkdir(parents=True, exist_ok=True)
        return chosen

    def estimate(self, sample: list[list[str]]) -> Estimate:
        self.generate_headers()
        total, times = len(self.compiles()), on_every_core(lambda argv: cpu_seconds(*argv, cwd=self.folder), sample)
        error = total * statistics.stdev(times) * math.sqrt(1 / len(times) - 1 / total)
        return Estimate(self.configure_seconds + total * statistics.mean(times), error,
                        f"from {len(times)} of its {total} compiles, without links and TableGen")

    def log_estimated_times(self, stage: Path, seconds: float) -> None:
        """For a replay: the estimated total is shared among the compiles as a stage of llboot's shares its own. Other jobs take as long as there."""
        theirs = logged_seconds(stage)
        objects = {argv[argv.index("-o") + 1] for argv in self.compiles()}
        known = [theirs[name] for name in objects if name in theirs] or [1.0]
        weights = {name: theirs.get(name, statistics.mean(known)) for name in objects}
        scale = (seconds - self.configure_seconds) / sum(weights.values())
        times = {**theirs, **{name: weight * scale for name, weight in weights.items()}}
        (self.folder / ".ninja_log").write_text("# ninja log v5\n" + "".join(f"0\t{time * 1000:.0f}\t0\t{name}\t0\n" for name, time in times.items()))
