#!/usr/bin/env python3
"""Times `llboot judge` on a full LLVM run's worth of results, and on ten times that.

The files are made up, in lit's three forms and with the sizes of real ones: 1 test in 1,000
fails, and in the JSON a test that passes has 700 bytes of output. Exits with 1 if a target is
missed.  usage: ci/bench_judge.py [LLBOOT]
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterator

SMALL, LARGE, REPEATS = 120_000, 1_200_000, 3
OUTPUT = "Exit Code: 0\n" + 'RUN: at line 1: /work/bin/clang -cc1 "a.c" | /work/bin/FileCheck a.c\n' * 10
STARS = "*" * 20


def tests(count: int) -> Iterator[tuple[str, str, bool]]:
    for i in range(count):
        yield f"Transforms/Folder{i // 200}", f"a-test-with-a-typical-name-{i}.ll", i % 1000 == 0


def as_json(count: int) -> Iterator[str]:
    yield '{\n  "__version__": [19, 1, 7],\n  "tests": ['
    output, comma = json.dumps(OUTPUT), ""
    for folder, name, fails in tests(count):
        yield (f'{comma}\n    {{\n      "code": "{"FAIL" if fails else "PASS"}",\n      "elapsed": 0.0401568412780,\n'
               f'      "name": "LLVM :: {folder}/{name}",\n      "output": {output}\n    }}')
        comma = ","
    yield "\n  ]\n}\n"


def as_junit(count: int) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n<testsuite name="LLVM" tests="{count}">\n'
    for folder, name, fails in tests(count):
        end = f">\n  <failure><![CDATA[{OUTPUT}]]></failure>\n</testcase>" if fails else "/>"
        yield f'<testcase classname="LLVM.{folder}" name="{name}" time="0.04"{end}\n'
    yield "</testsuite>\n</testsuites>\n"


def as_log(count: int) -> Iterator[str]:
    yield f"-- Testing: {count} tests, 64 workers --\n"
    failed = []
    for i, (folder, name, fails) in enumerate(tests(count), 1):
        test = f"LLVM :: {folder}/{name}"
        yield f"{'FAIL' if fails else 'PASS'}: {test} ({i} of {count})\n"
        if fails:
            failed.append(f"  {test}\n")
            yield f"{STARS} TEST '{test}' FAILED {STARS}\n{OUTPUT}\n{STARS}\n"
    yield f"{STARS}\nFailed Tests ({len(failed)}):\n{''.join(failed)}\n\nTesting Time: 1.00s\n\n"
    yield f"Total Discovered Tests: {count}\n  Passed: {count - len(failed)} (99.90%)\n  Failed: {len(failed)} (0.10%)\n"


def measure(llboot: str, path: Path, count: int) -> tuple[float, float]:
    """CPU seconds, and peak memory in MB."""
    child = subprocess.Popen([llboot, "judge", "--json", "--max-failed", str(count), path], stdout=subprocess.PIPE)
    assert child.stdout
    verdict = json.load(child.stdout)
    usage = os.wait4(child.pid, 0)[2]
    assert (verdict["verdict"], verdict["total"], verdict["failed"]) == ("pass", count, count // 1000)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> int:
    llboot = sys.argv[1] if len(sys.argv) > 1 else str(Path(__file__).parents[1] / "build/llboot")
    forms: dict[str, Callable[[int], Iterator[str]]] = {"JSON": as_json, "JUnit": as_junit, "log": as_log}
    missed = False
    print(f"| form | {SMALL:,} results | {LARGE:,} results | ratio | peak memory |\n|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for form, make in forms.items():
            figures = []
            for count in SMALL, LARGE:
                path = Path(folder, "results")
                with path.open("w") as file:
                    file.writelines(make(count))
                figures.append(sorted(measure(llboot, path, count) for _ in range(REPEATS))[REPEATS // 2])
            (small, _), (large, memory) = figures
            print(f"| {form} | {small:.2f} s | {large:.2f} s | {large / small:.1f} | {memory:.0f} MB |", flush=True)
            missed |= small >= 1 or large > 12 * small or memory >= 400
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
