"""Runs the named tests, or all of them with the C unit tests, and prints the totals."""
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path


def run_unit_tests():
    program = Path(os.environ["LLBOOT_BUILD"], "unit-tests")
    result = subprocess.run([program], text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    passed = len(re.findall(r"^\[ +OK \]", result.stdout, re.M))
    failed = len(re.findall(r"^\[ RUN +\]", result.stdout, re.M)) - passed
    print(result.stdout if result.returncode else f"unit tests: {passed} ok", flush=True)
    return passed, max(failed, int(result.returncode != 0))


def main():
    names = sys.argv[1:]
    passed, failed = (0, 0) if names and "unit" not in names else run_unit_tests()
    loader = unittest.TestLoader()
    chosen = [name for name in names if name != "unit"]
    suite = loader.loadTestsFromNames(chosen) if names else loader.discover(".")
    result = unittest.TextTestRunner(stream=sys.stdout, verbosity=2).run(suite)
    bad = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    passed += max(0, result.testsRun - len(bad))
    failed += len(bad)
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


sys.exit(main())
