#!/usr/bin/env python3
"""Times what people wait for besides the stages, on a build that has finished.

The flags are those of that `llboot build`. Installing and verifying run again, in its prefix.
"""
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
from baseline import usage_of
from bench import LLBOOT, read_json, row


def measure(name: str, *arguments: object) -> None:
    """The memory is that of the largest process."""
    started = time.monotonic()
    usage = usage_of(LLBOOT, *arguments)
    row(name, f"{time.monotonic() - started:7.2f} s {usage.ru_utime + usage.ru_stime:7.2f} CPU-s {usage.ru_maxrss / 1024:6.0f} MiB")


def main(flags: list[str], scratch: Path) -> None:
    plan = read_json(LLBOOT, "plan", "--json", *flags)
    work, prefix = Path(plan["work"]), Path(plan["prefix"])
    if read_json(LLBOOT, "status", work, "--json")["state"] != "finished":
        raise SystemExit(f"the build in {work} has not finished; run `llboot build` with these flags first")
    for command in "plan", "doctor", "status", "list", "report", *(["history"] if plan["tests"] else []):
        measure(command, command, *([] if command == "list" else flags))
    measure("report --html", "report", work, "--html")
    measure("report --cores 64", "report", work, "--cores", 64)
    measure("completion", "generate", "bash")
    measure("build, with nothing to do", "build", *flags)
    measure("unpacking or copying the source", "fetch", *flags, "--work", scratch / "fetched")
    measure("syncing it", "build", *flags, "--only", "patch")
    measure("build, after that", "build", *flags)
    measure("installing", "build", *flags, "--only", "install")
    measure("build, after that", "build", *flags)
    measure("verify", "verify", prefix)
    measure("diff of two installs", "diff", prefix, prefix)
    measure("package", "package", prefix, "--output", scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="llboot-bench-") as folder:
        main(sys.argv[1:], Path(folder))
