#!/usr/bin/env python3
"""Prints stages/sizes.yaml from the objects of a last stage that was not batched.

usage: ci/export_sizes.py WORK/STAGE
"""
import json
import subprocess
import sys
from pathlib import Path

LEAST_KILOBYTES = 80
HEADING = f"""# The kilobytes of machine code that each file makes, if {LEAST_KILOBYTES} or more. They say how long it takes to compile far
# better than its source does. A file that takes long for little code has those of an average one that takes as long.
# ci/export_sizes.py took them from a Release build for x86-64."""


def code_kilobytes(path: Path) -> int:
    lines = subprocess.run(["size", "-A", path], text=True, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(".text")) // 1000


def main(stage: Path) -> None:
    tree, sizes, seconds = stage.parent / "source/tree", {}, {}
    for path in stage.rglob("*.o.llboot"):
        record = json.loads(path.read_text())
        source = Path(record["parts"][0]["source"])
        if source.is_relative_to(tree) and not {"runtimes", "unittests"} & set(path.relative_to(stage).parts):
            name = str(source.relative_to(tree))
            sizes[name], seconds[name] = code_kilobytes(path.with_suffix("")), record["cpu_seconds"] - record["header_seconds"]
    per_second = sum(sizes.values()) / sum(seconds.values())
    sizes = {name: max(size, round(seconds[name] * per_second)) for name, size in sizes.items()}
    print(HEADING, *(f"{name}: {size}" for name, size in sorted(sizes.items()) if size >= LEAST_KILOBYTES), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
