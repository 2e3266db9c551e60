#!/usr/bin/env python3
"""Checks that includes go one way through src/, and that planning touches nothing."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"

# A folder may include only from itself and from those before it.
ORDER = [
    "base", "os", "model", "recipe", "host", "plan", "results", "engine", "launcher",
    "steps/stage", "steps/source", "steps/compare", "steps/optimize", "steps/test",
    "steps/prefix", "steps/verify", "steps/install", "steps",
    "doctor", "hunt", "cluster", "report", "cli",
]
# What every family of steps shares.
FOR_ALL_STEPS = {"steps/action.h", "steps/edits.h"}
IMPURE = re.compile(
    r"\b(getenv|fopen|stat|access|(file|folder|process|input|stored)_\w+|path_(exists|is_\w+|real|glob|find_\w+))\("
)


def layer_of(name: str) -> int:
    return next(number for number, folder in enumerate(ORDER) if name.startswith(folder + "/"))


def faults_in(path: Path) -> Iterator[str]:
    name = str(path.relative_to(SOURCE))
    for number, line in enumerate(path.read_text().splitlines(), 1):
        for included in re.findall(r'^#include "(.*)"', line):
            shared = name.startswith("steps/") and included in FOR_ALL_STEPS
            if layer_of(included) > layer_of(name) and not shared:
                yield f"src/{name}:{number}: {included} is in a later folder than this file"
            if name.startswith("launcher/techniques/") and included.startswith("launcher/techniques/"):
                if Path(included).stem not in (path.stem, "all"):
                    yield f"src/{name}:{number}: a technique must not know of another"
        if name.startswith("plan/") and (call := IMPURE.search(line)):
            yield f"src/{name}:{number}: planning must not call {call[1]}(); probe it in src/host"


def main() -> int:
    faults = [fault for path in sorted(SOURCE.rglob("*.[ch]")) for fault in faults_in(path)]
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
