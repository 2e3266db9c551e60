"""Runs the named tests, or all of them with the C unit tests, and prints the totals."""
import io
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

# They take longest, so they start first.
SLOW = ("test_offload", "test_real_llvm", "test_hunt", "test_kills", "test_optimize", "test_suites", "test_bootstrap", "test_install",
        "test_freshness", "test_prefix", "test_random_changes", "test_store", "test_portable")
# They start llboot thousands of times, which is slow under the sanitizers, so CI gives them a plain
# build. Only `make check SANITIZE=1` has the sanitizers on the code that they alone reach.
BUSY = ("test_hunt", "test_store", "test_bootstrap.Changes", "test_bootstrap.Compare", "test_offload", "test_sites", "test_real_llvm",
        "test_kills", "test_suites", "test_install", "test_optimize", "test_ccache", "test_freshness", "test_prefix", "test_random_changes",
        "test_portable.Portable", "test_pruning", "test_releases")
classes = {}


def run_unit_tests():
    program = Path(os.environ["LLBOOT_BUILD"], "unit-tests")
    result = subprocess.run([program], text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    passed = len(re.findall(r"^\[ +OK \]", result.stdout, re.M))
    failed = len(re.findall(r"^\[ RUN +\]", result.stdout, re.M)) - passed
    print(result.stdout if result.returncode else f"unit tests: {passed} ok", flush=True)
    return passed, max(failed, int(result.returncode != 0))


def collect(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            collect(test)
        else:
            classes.setdefault(test.id().rpartition(".")[0], []).append(test)


def run_class(name):
    import support
    plain = name.startswith(BUSY) and os.environ.get("LLBOOT_PLAIN_BUILD")
    support.LLBOOT = str(Path(plain or os.environ["LLBOOT_BUILD"], "llboot"))
    text, started = io.StringIO(), time.monotonic()
    result = unittest.TextTestRunner(stream=text, verbosity=2).run(unittest.TestSuite(classes[name]))
    bad = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    passed = max(0, result.testsRun - len(bad))
    return passed, len(bad), text.getvalue() if bad else f"{name}: {passed} ok in {time.monotonic() - started:.0f} s"


def main():
    names = sys.argv[1:]
    passed, failed = (0, 0) if names and "unit" not in names else run_unit_tests()
    loader = unittest.TestLoader()
    chosen = [name for name in names if name != "unit"]
    collect(loader.loadTestsFromNames(chosen) if names else loader.discover("."))
    order = sorted(classes, key=lambda name: [not name.startswith(slow) for slow in SLOW])
    if order:
        import support
        support.real_source()  # once, for all processes
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for finished in as_completed([pool.submit(run_class, name) for name in order]):
            good, bad, text = finished.result()
            print(text, flush=True)
            passed, failed = passed + good, failed + bad
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


with tempfile.TemporaryDirectory(prefix="llboot-test-") as scratch:
    os.environ["LLBOOT_SCRATCH"] = scratch
    for name in "MAKELEVEL", "MAKEFLAGS":  # the tests' own make must not know of `make check`
        os.environ.pop(name, None)
    # Every start of llboot tries each python3, and pyenv's script takes longer than all else.
    os.environ["PATH"] = ":".join(folder for folder in os.environ["PATH"].split(":") if not folder.endswith("/shims"))
    status = main()
sys.exit(status)
