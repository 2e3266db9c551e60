"""What llboot is measured against: one Release stage by plain CMake and Ninja, in CPU time."""
import math
import os
import random
import resource
import shlex
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, Callable, TypeVar

from recorded import log_seconds, logged_seconds

Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0))
SEED = 1
# They say what is built. The rest of llboot's variables say how.
SHARED_VARIABLES = ("LLVM_ENABLE_PROJECTS", "LLVM_TARGETS_TO_BUILD", "LLVM_ENABLE_RTTI", "LLVM_ENABLE_ZLIB", "LLVM_ENABLE_ZSTD",
                    "LLVM_ENABLE_LIBXML2", "LLVM_ENABLE_FFI", "LLVM_INCLUDE_BENCHMARKS", "Python3_EXECUTABLE")


def usage_of(*argv: object, cwd: Path | None = None) -> resource.struct_rusage:
    """Runs a command, and returns what it and its children have used."""
    with subprocess.Popen(list(map(str, argv)), cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"{argv[0]} failed:\n{output[-4000:]}")
    return usage


def cpu_seconds(*argv: object, cwd: Path | None = None) -> float:
    return sum(usage_of(*argv, cwd=cwd)[:2])


def on_every_core(measure: Callable[[list[str]], Result], commands: list[list[str]]) -> list[Result]:
    """As in a build: a compile takes more CPU time when the cores beside it are busy."""
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(measure, commands))


@dataclass
class Estimate:
    seconds: float
    error: float  # the standard error
    method: str


def estimate_of(times: list[float], total: int) -> Estimate:
    """Of `total` compiles, from a sample."""
    error = total * statistics.stdev(times) * math.sqrt(1 / len(times) - 1 / total) if len(times) > 1 else 0
    return Estimate(total * statistics.mean(times or [0]), error, f"from {len(times)} of its {total} compiles")


def compiles_among(commands: list[list[str]]) -> list[list[str]]:
    return sorted(argv for argv in commands if "-MD" in argv and "-c" in argv)


def object_of(argv: list[str]) -> str:
    return argv[argv.index("-o") + 1]


class Baseline:
    def __init__(self, plan: dict[str, Any], folder: Path, *extra: str) -> None:
        self.folder = folder
        first, last = plan["stages"][0], plan["stages"][-1]["cmake"]
        self.configure_seconds = cpu_seconds(
            "cmake", "-G", "Ninja", "-S", Path(plan["source"], "llvm"), "-B", folder, "-DCMAKE_BUILD_TYPE=Release", "-DLLVM_INCLUDE_TESTS=ON",
            f"-DCMAKE_C_COMPILER={first['cc']}", f"-DCMAKE_CXX_COMPILER={first['cxx']}",
            *(f"-D{name}={last[name]}" for name in SHARED_VARIABLES if name in last), *extra)

    def build(self, *targets: str) -> float:
        return cpu_seconds("ninja", "-C", self.folder, f"-j{CORES}", *targets)

    def whole(self) -> Estimate:
        return Estimate(self.configure_seconds + self.build(), 0, "all of it was built")

    def commands_for(self, target: str) -> list[list[str]]:
        lines = subprocess.run(["ninja", "-t", "commands", target], cwd=self.folder, text=True, stdout=subprocess.PIPE, check=True).stdout
        return [shlex.split(line) for line in lines.splitlines()]

    @cached_property
    def commands(self) -> list[list[str]]:
        return self.commands_for("all")

    @cached_property
    def test_commands(self) -> list[list[str]]:
        """Those that only check-all needs."""
        built = set(map(tuple, self.commands))
        return [argv for argv in self.commands_for("check-all") if tuple(argv) not in built]

    def compiles(self) -> list[list[str]]:
        return compiles_among(self.commands)

    def test_compiles(self) -> list[list[str]]:
        return compiles_among(self.test_commands)

    def generate_headers(self, commands: list[list[str]]) -> None:
        """Not through Ninja, which would first build libraries that the headers do not need."""
        for words in commands:
            argv = list(takewhile(lambda word: word != "&&", words[3:]))
            is_generator = not any(word == "-E" or word.endswith("llvm-lit") for word in argv)
            if words[0] == "cd" and is_generator and Path(argv[0]).exists() and not words[1].endswith("/Headers"):
                cpu_seconds(*argv, cwd=Path(words[1]))

    def sample(self, count: int, compiles: list[list[str]]) -> list[list[str]]:
        """The same each time."""
        chosen = random.Random(SEED).sample(compiles, min(count, len(compiles)))
        for argv in chosen:
            (self.folder / object_of(argv)).parent.mkdir(parents=True, exist_ok=True)
        return chosen

    def estimate(self, sample: list[list[str]]) -> Estimate:
        self.generate_headers(self.commands)
        compiles = estimate_of(on_every_core(lambda argv: cpu_seconds(*argv, cwd=self.folder), sample), len(self.compiles()))
        return Estimate(self.configure_seconds + compiles.seconds, compiles.error, f"{compiles.method}, without links and TableGen")

    def log_estimated_times(self, stage: Path, seconds: float) -> None:
        """For a replay: the estimated total is shared among the compiles as a stage of llboot's shares its own. Other jobs take as long as there."""
        theirs = logged_seconds(stage)
        objects = {object_of(argv) for argv in self.compiles()}
        known = [theirs[name] for name in objects if name in theirs] or [1.0]
        weights = {name: theirs.get(name, statistics.mean(known)) for name in objects}
        scale = (seconds - self.configure_seconds) / sum(weights.values())
        times = {**theirs, **{name: weight * scale for name, weight in weights.items()}}
        log_seconds(self.folder, times)
