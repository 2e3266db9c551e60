"""Runs LLVM's own lit, with llboot's queue in the place of lit's.

usage: lit_driver.py SETTINGS LIT [ARGUMENT...]

SETTINGS is a JSON object, and any of its members may be null:
  describe  a file to describe the tests in; none is then run
  chosen    a file that names the tests to run, in their order
  kept      a file that gets each result as it arrives; what is already there does not run again
  times     a file of the seconds that lit took to start and that each test took, in the queue's order
  slots     a program and its argument vector; it admits tests to the build's budget of jobs
"""

from __future__ import annotations

import collections
import contextlib
import importlib
import json
import multiprocessing
import os
import pickle
import runpy
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import lit_describe

# A result is kept only once it is this old. The signal that stops a run may have spoiled it.
SETTLING_SECONDS = 0.5
# For a test that has never run. One with no file of its own is a shard of unit tests.
BYTES_PER_SECOND, SHARD_SECONDS = 200_000, 0.5

settings: dict[str, Any] = {}
lit: Any = None
queued: list[Any] = []
slot: Any = None


def chosen_names() -> list[str]:
    return [name for name in Path(settings["chosen"]).read_text(errors="surrogateescape").splitlines() if " :: " in name]


def only_where_chosen(find_tests: Any) -> Any:
    """Finding all of LLVM's tests takes far longer than running a few. Any folder may hold another suite."""
    names = chosen_names()
    suites = {name.rpartition(" :: ")[0] for name in names}
    folders = {name[:slash] for name in names for slash, letter in enumerate(name + "/") if letter == "/"}

    def find(suite: Any, path: tuple[str, ...], *rest: Any) -> Any:
        is_aside = path and suites == {suite.name} and f"{suite.name} :: {'/'.join(path)}" not in folders
        return [] if is_aside else find_tests(suite, path, *rest)

    return find


def discover_chosen(discover: Any, *arguments: Any) -> Any:
    """lit gives up if it finds no test at all, and a chosen one may not exist yet."""
    everywhere = lit.discovery.getTestsInSuite
    lit.discovery.getTestsInSuite = only_where_chosen(everywhere)
    with contextlib.suppress(SystemExit):
        if tests := discover(*arguments):
            return tests
    lit.discovery.getTestsInSuite = everywhere
    return discover(*arguments)


def choose(tests: list[Any]) -> None:
    """A test of gtest's stands for all shards of its program."""
    ranks = {name: rank for rank, name in enumerate(chosen_names())}
    programs = {name[:slash]: rank for name, rank in ranks.items() for slash, letter in enumerate(name) if letter == "/"}

    def rank_of(test: Any) -> int:
        name = test.getFullName()
        return programs.get(name.rsplit("/", 2)[0], -1) if shard_file(test) else ranks.get(name, -1)

    tests[:] = sorted((test for test in tests if rank_of(test) >= 0), key=rank_of)


def shard_file(test: Any) -> str | None:
    return getattr(test, "gtest_json_file", None)


def read_lines(path: str | None) -> list[Any]:
    """A line that a kill has cut is passed over."""
    values = []
    for line in Path(path).read_bytes().splitlines() if path and os.path.exists(path) else []:
        with contextlib.suppress(ValueError):
            values.append(json.loads(line))
    return values


def identity(test: Any) -> str:
    return f"{test.getFullName()}\t{test.suite.exec_root}"


def as_line(test: Any) -> str:
    shard = shard_file(test)
    cases = Path(shard).read_text(errors="replace") if shard and os.path.exists(shard) else None
    output = test.result.output if test.isFailure() else ""
    return "\n" + json.dumps([identity(test), test.result.code.name, output, test.result.elapsed, cases])


def restore(test: Any, code: str, output: str, seconds: float, cases: str | None) -> None:
    test.result = lit.Test.Result(next(known for known in lit.Test.ResultCode.all_codes() if known.name == code), output, seconds)
    if cases is not None:
        Path(test.gtest_json_file).write_text(cases)


def longest_first(tests: list[Any]) -> None:
    times = dict(*read_lines(settings["times"])).get("tests", {})

    def seconds(test: Any) -> float:
        path = test.getSourcePath()
        return times.get(test.getFullName()) or (os.path.getsize(path) / BYTES_PER_SECOND if os.path.isfile(path) else SHARD_SECONDS)

    tests.sort(key=seconds, reverse=True)


def admitted(execute: Any) -> Any:
    def execute_in_slot(test: Any, config: Any) -> Any:
        global slot
        program, *argv = settings["slots"]
        slot = slot or subprocess.Popen(argv, executable=program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        slot.stdin.write(b"<")
        slot.stdout.read(1)
        result = execute(test, config)
        slot.stdin.write(b">")
        return result

    return execute_in_slot


def run_one(index: int) -> tuple[int, Any, Any]:
    """A test may change its settings, so it gets a copy. lit makes those in its one main process."""
    test = lit.worker.execute(pickle.loads(pickle.dumps(queued[index])))
    return index, test.result, test.requires


def restore_or_queue(run: Any) -> None:
    kept = {name: rest for name, *rest in read_lines(settings["kept"])}
    for test in run.tests:
        if identity(test) in kept:
            restore(test, *kept.pop(identity(test)))
            run.progress_callback(test)
        else:
            queued.append(test)
    if not settings["chosen"]:
        longest_first(queued)


def run_queue(run: Any, deadline: float) -> None:
    run._increase_process_limit()
    restore_or_queue(run)
    start = sum(os.times()[:4])
    forking = multiprocessing.get_context("fork")
    groups = {name: forking.BoundedSemaphore(size) for name, size in run.lit_config.parallelism_groups.items() if size is not None}
    settling: collections.deque[tuple[float, Any]] = collections.deque()
    with forking.Pool(run.workers, lit.worker.initialize, (run.lit_config, groups)) as pool, open(settings["kept"] or os.devnull, "a") as kept:
        arrivals, left = pool.imap_unordered(run_one, range(len(queued))), len(queued)
        while left:
            with contextlib.suppress(multiprocessing.TimeoutError):
                index, result, requires = arrivals.next(SETTLING_SECONDS / 2)
                test, left = queued[index], left - 1
                test.result, test.requires = result, requires
                run.progress_callback(test)
                run.failures += test.isFailure()
                settling.append((time.monotonic(), test))
            while settling and (not left or time.monotonic() - settling[0][0] > SETTLING_SECONDS):
                print(as_line(settling.popleft()[1]), end="", file=kept, flush=True)
            if left and run.failures == run.max_failures:
                raise lit.run.MaxFailuresError
            if left and time.time() > deadline:
                raise lit.run.TimeoutError
    if settings["times"]:
        times = {test.getFullName(): round(test.result.elapsed, 4) for test in dict.fromkeys(queued + run.tests)}
        Path(settings["times"]).write_text(json.dumps({"start": start, "tests": times}))


class SkippedByGtest:
    name = "SKIPPED"


def with_gtests_skips(write_results: Any) -> Any:
    """lit's JSON leaves them out, like the tests that it never came to. Those took no time."""

    def write(report: Any, tests: list[Any], elapsed: float) -> None:
        for test in tests:
            if test.result.code is lit.Test.SKIPPED and test.result.elapsed is not None:
                test.result.code = SkippedByGtest
        write_results(report, tests, elapsed)
        for test in tests:
            if test.result.code is SkippedByGtest:
                test.result.code = lit.Test.SKIPPED

    return write


def determine_order(tests: list[Any], _order: object) -> None:
    tests.sort(key=lambda test: str(test.getFullName()))  # in any other order, lit's shards overlap and miss tests
    if settings["describe"]:
        lit_describe.describe(tests, settings["describe"])
        sys.exit(0)
    if settings["chosen"]:
        choose(tests)


def main() -> None:
    global lit
    settings.update(json.loads(sys.argv[1]))
    del sys.argv[:2]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="lit_setup")  # this puts lit's package on the path
    importlib.import_module("lit.main")
    lit = importlib.import_module("lit")
    lit.main.determine_order = determine_order
    lit.run.Run._execute = run_queue
    lit.worker.run_one, run_one.__module__ = run_one, "lit.worker"  # workers find it by name, and `__main__` will be lit's
    lit.reports.JsonReport.write_results = with_gtests_skips(lit.reports.JsonReport.write_results)
    # A kill, or two runs at once, would garble lit's own file of times, and the next run could not start.
    lit.main.record_test_times = lambda *_: None
    if settings["chosen"]:
        discover = lit.discovery.find_tests_for_inputs
        lit.discovery.find_tests_for_inputs = lambda *arguments: discover_chosen(discover, *arguments)
    if settings["slots"]:
        lit.worker._execute = admitted(lit.worker._execute)
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
