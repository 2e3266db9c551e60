#!/usr/bin/env python3
"""Replays a work directory's build on more cores, from Ninja's graph and the recorded times.

A job starts when its inputs are done and a core is free. Cores beyond the first node's are distcc
workers: that node keeps a share of each compile, and all other jobs. Memory, disks and the network
are taken to keep up, so the result is an estimate. The download and the tests are left out.
    usage: ci/replay.py WORK [CORES...]
"""
import heapq
import json
import re
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

FIRST_NODE_CORES = 64
FIRST_NODE_SHARE = 0.03  # docs/performance.md says how it was measured


@dataclass
class Stage:
    name: str
    serial: float  # configuring, and llboot's own steps
    seconds: dict[str, float]  # by node of the graph
    compiles: set[str]
    users: dict[str, list[str]]

    def longest_compile(self) -> float:
        return max(self.seconds[node] for node in self.compiles)

    def elapsed(self, cores: int) -> float:
        waits = dict.fromkeys(self.seconds, 0)
        for users in self.users.values():
            for user in users:
                waits[user] += 1
        ready = deque(node for node, count in waits.items() if not count)
        running: list[tuple[float, str]] = []
        now = 0.0
        while ready or running:
            if ready and (len(running) < cores or not self.seconds[ready[0]]):
                node = ready.popleft()
                heapq.heappush(running, (now + self.seconds[node], node))
                continue
            now, node = heapq.heappop(running)
            for user in self.users[node]:
                waits[user] -= 1
                if not waits[user]:  # a file that is no job takes no place in the queue
                    (ready.append if self.seconds[user] else ready.appendleft)(user)
        first_node = sum(seconds * (FIRST_NODE_SHARE if node in self.compiles else 1) for node, seconds in self.seconds.items())
        return self.serial + max(now, first_node / min(cores, FIRST_NODE_CORES))


@dataclass
class Build:
    stages: list[Stage]
    compare: float  # spread over the first node, since it uses no workers
    serial: float  # installing and verifying

    def after_stages(self, cores: int) -> float:
        return self.compare / min(cores, FIRST_NODE_CORES) + self.serial

    def elapsed(self, cores: int) -> float:
        return sum(stage.elapsed(cores) for stage in self.stages) + self.after_stages(cores)


def logged_seconds(folder: Path) -> dict[str, float]:
    """By output, in the order in which the jobs first ended."""
    logged = {}
    for line in (folder / ".ninja_log").read_text().splitlines()[1:]:
        start, end, _, name, _ = line.split("\t")
        logged[name] = (int(end) - int(start)) / 1000
    return logged


def compile_seconds(folder: Path, output: str) -> Optional[float]:
    """From the launcher's record, since Ninja's time for a compile includes its wait for memory."""
    record = folder / f"{output}.llboot"
    if not (output.endswith(".o") and record.exists()):
        return None
    times = json.loads(record.read_text())
    return times["cpu_seconds"] + times.get("remote_seconds", 0)


def read_stage(folder: Path, build: list[str], serial: float) -> Stage:
    logged = logged_seconds(folder)
    graph = subprocess.run([*build[:3], "-t", "graph", *build[3:-1]], text=True, stdout=subprocess.PIPE, check=True).stdout
    stage = Stage(folder.name, serial, {}, set(), defaultdict(list))
    for node, name in re.findall(r'^"(\w+)" \[label="([^"]*)"', graph, re.M):
        # A generated file is in the graph twice, once by its whole path.
        stage.seconds[node] = 0 if name.startswith("/") else logged.get(name, 0)
        if (compiled := compile_seconds(folder, name)) is not None:
            stage.seconds[node] = compiled
            stage.compiles.add(node)
    for source, user in re.findall(r'^"(\w+)" -> "(\w+)"', graph, re.M):
        stage.seconds.setdefault(source, 0)
        stage.seconds.setdefault(user, 0)
        stage.users[source].append(user)
    return stage


def read_build(work: Path) -> Build:
    plan = json.loads((work / "plan.json").read_text())
    ends = {entry["step"]: entry for entry in map(json.loads, (work / "journal.jsonl").read_text().splitlines())}
    done = {step: entry["cpu_seconds"] for step, entry in ends.items() if entry["state"] == "done"}
    stages = []
    for step in plan["steps"]:
        name, _, kind = step["id"].partition(".")
        if kind == "build" and step["id"] in done:
            serial = sum(done.get(f"{name}.{other}", 0) for other in ("prepare", "configure", "headers", "boost"))
            stages.append(read_stage(work / name, step["argv"], serial))
    return Build(stages, done.get("compare", 0), done.get("install", 0) + done.get("verify", 0))


def table(build: Build, cores: list[int]) -> str:
    def minutes(times: Iterable[float]) -> list[str]:
        return [f"{seconds / 60:.1f}" for seconds in times]

    rows = [["minutes", *(f"{count} cores" for count in cores), "longest compile"], ["---"] + ["---:"] * (len(cores) + 1)]
    for stage in build.stages:
        rows.append([stage.name, *minutes([*map(stage.elapsed, cores), stage.longest_compile()])])
    rows.append(["compare, install, verify", *minutes(map(build.after_stages, cores)), ""])
    rows.append(["all", *minutes(map(build.elapsed, cores)), ""])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    found = read_build(Path(sys.argv[1]).resolve()) if len(sys.argv) > 1 else sys.exit(__doc__)
    print(table(found, list(map(int, sys.argv[2:])) or [2, 64, 256, 1024]) if found.stages else sys.exit("no stage has finished there"))
