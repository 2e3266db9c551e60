#!/usr/bin/env python3
"""Fits the figures of stages/costs.yaml to a stage that has been built, and prints both.

The fitted figures are scaled to the same total as the shipped ones, so any processor will do. The
last lines say what time each set would have shown as left, as a ratio to the truth, at each tenth of the stage.
With --record, it prints the stage's jobs instead. Such a file, packed with xz as in ci/recorded/, serves in the place of the stage.
    usage: ci/fit_costs.py [--record] WORK/STAGE | FILE
"""
import lzma
import os
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import accumulate
from pathlib import Path
from string import Template

import yaml

from recorded import compile_seconds, logged_seconds

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ROOT / "stages/costs.yaml"
LLBOOT = Path(os.environ.get("LLBOOT_BUILD", ROOT / "build"), "llboot")
RUNTIME_OF = {"libcxxabi": "libcxx", "libunwind": "libcxx"}

Costs = dict[str, list[float]]  # by pattern: a fixed figure, and perhaps one for each megabyte


@dataclass
class Job:
    pattern: str
    seconds: float
    megabytes: float

    def cost(self, costs: Costs) -> float:
        return sum(figure * amount for figure, amount in zip(costs[self.pattern], (1, self.megabytes)))


def printed_lines(folder: Path) -> dict[str, str]:
    """By the first output of each job."""
    rules = dict(re.findall(r"^rule (\S+)\n(?:  .*\n)*?  description = (.*)", (folder / "CMakeFiles/rules.ninja").read_text(), re.M))
    lines = {}
    for output, rule, settings in re.findall(r"^build ([^ :]+).*?: (\S+).*\n((?:  .*\n)*)", (folder / "build.ninja").read_text(), re.M):
        variables = dict(re.findall(r"  (\w+) = (.*)", settings), out=output)
        lines[output] = "[1/1] " + Template(rules.get(rule, "")).safe_substitute(variables)
    return lines


def job_seconds(folder: Path, output: str, logged: float) -> float:
    compiled = compile_seconds(folder, output)
    return logged if compiled is None else compiled


def runtimes_in(folder: Path, line: str) -> dict[str, float]:
    """The seconds of a nested build, by the lines that stand for its runtimes."""
    seconds: dict[str, float] = defaultdict(float)
    for output, logged in logged_seconds(folder).items():
        top = output.split("/")[0]
        runtime = ("openmp" if top == "openmp" else "flang-rt") if "'runtimes-" in line else RUNTIME_OF.get(top, top)
        if output.endswith(".o"):
            seconds[f"{runtime} {line}"] += job_seconds(folder, output, logged)
    return seconds


def record_of(folder: Path) -> list[tuple[float, float, str]]:
    """The seconds, megabytes and line of each job, in the order in which they ended. llboot says what size each has."""
    lines = printed_lines(folder)
    jobs: list[tuple[str, float]] = []
    for output, logged in logged_seconds(folder).items():
        if output not in lines:
            continue
        if nested := re.search("Performing build step for '(runtimes.*)'", lines[output]):
            jobs += runtimes_in(folder / f"runtimes/{nested[1]}-bins", lines[output]).items()
        else:
            jobs.append((lines[output], job_seconds(folder, output, logged)))
    answers = subprocess.check_output([LLBOOT, "step", "costs", "--work", folder], input="\n".join(line for line, _ in jobs), text=True)
    return [(seconds, float(answer), line) for (line, seconds), answer in zip(jobs, answers.splitlines(), strict=True)]


def read_jobs(path: Path, costs: Costs) -> list[Job]:
    if path.is_dir():
        record = record_of(path)
    else:
        rows = (row.split("\t") for row in lzma.decompress(path.read_bytes()).decode().splitlines())
        record = [(float(seconds), float(megabytes), line) for seconds, megabytes, line in rows]
    return [Job(next(pattern for pattern in costs if fnmatchcase(line, pattern)), seconds, megabytes) for seconds, megabytes, line in record]


def fit(jobs: list[Job], costs: Costs) -> Costs:
    scale = sum(job.cost(costs) for job in jobs) / sum(job.seconds for job in jobs)
    kinds = defaultdict(list)
    for job in jobs:
        kinds[job.pattern].append(job)
    fitted = {}
    for pattern, kind in kinds.items():
        sizes, times = [job.megabytes for job in kind], [job.seconds * scale for job in kind]
        by_size = len(costs[pattern]) > 1 and len(set(sizes)) > 1
        fitted[pattern] = list(reversed(statistics.linear_regression(sizes, times))) if by_size else [statistics.mean(times)]
    return fitted


def foreseen_times_left(jobs: list[Job], costs: Costs) -> list[float]:
    """As ratios to the true ones."""
    spent, done = list(accumulate(job.seconds for job in jobs)), list(accumulate(job.cost(costs) for job in jobs))
    moments = [next(at for at, seconds in enumerate(spent) if seconds >= spent[-1] * tenth / 10) for tenth in range(1, 10)]
    return [spent[at] * (done[-1] / done[at] - 1) / (spent[-1] - spent[at]) for at in moments if spent[at] < spent[-1] and done[at]]


def main(folder: Path) -> None:
    shipped = {pattern: [float(word) for word in str(text).split()] for pattern, text in yaml.safe_load(SHIPPED.read_text()).items()}
    jobs = read_jobs(folder, shipped)
    fitted = fit(jobs, shipped)
    print(f"{'':50} {'jobs':>5} {'shipped':>12} {'fitted':>12}")
    for pattern in filter(fitted.__contains__, shipped):
        figures = (" ".join(f"{figure:.3g}" for figure in costs[pattern]) for costs in (shipped, fitted))
        print(f"{pattern:50} {sum(job.pattern == pattern for job in jobs):5}", *(f"{text:>12}" for text in figures))
    for name, costs in ("shipped", shipped), ("fitted", fitted):
        print(f"{name:8}", *(f"{ratio:.2f}" for ratio in foreseen_times_left(jobs, costs)))


if __name__ == "__main__":
    if len(sys.argv) == 3 and sys.argv[1] == "--record":
        stage = Path(sys.argv[2]).resolve()
        for seconds, megabytes, line in record_of(stage):
            print(f"{seconds:.2f}", f"{megabytes:.3f}", line.replace(str(stage.parent), "WORK"), sep="\t")
    else:
        main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
