#!/usr/bin/env python3
"""Times `try` and `bisect` on a seeded history of real LLVM, against Ninja and `git bisect run`.

docs/performance.md has the method. The first run builds LLVM with clang-22 in FOLDER, which later runs reuse.
    usage: ci/bench_hunt.py FOLDER
"""
import contextlib
import ctypes
import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
from baseline import cpu_seconds, on_every_core
from bench import LLBOOT, row
from hunt_history import MISCOMPILED, RIGHT, WRONG, History, git, make_history

PR_SET_CHILD_SUBREAPER = 36


def output_of(*argv: object) -> str:
    return subprocess.run(list(map(str, argv)), text=True, stdout=subprocess.PIPE, check=True).stdout


def timed(argv: list[object], until: str | None = None) -> tuple[float, str]:
    """The CPU time of a command and all that it starts, and its last line; or up to the first line that starts so."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    line = ""
    with subprocess.Popen(list(map(str, argv)), text=True, errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          start_new_session=True, env={**os.environ, "PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}) as child:
        for line in child.stdout or []:
            print(line[:200].rstrip(), file=sys.stderr, flush=True)
            if until and line.startswith(until):
                os.killpg(child.pid, signal.SIGTERM)
                child.communicate()
                break
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    if not line.startswith(until) if until else child.returncode:
        raise SystemExit(f"{argv[0]} {argv[1]} ended with: {line}")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, line.strip()


@dataclass
class Step:
    """Of `git bisect run`."""
    files: set[str]
    objects: set[str]
    seconds: float = 0


class Hunt:
    def __init__(self, folder: Path) -> None:
        self.source, self.stage = folder / "src", folder / "work/try/stage1"
        self.flags: list[object] = ["--source", self.source, "--work", folder / "work", "--projects", "none", "--store", "off",
                                    "--host-cc", "clang-22", "--host-cxx", "clang++-22", "--ccache-store", folder / "ccache"]
        if not (self.source / ".git").exists():
            shutil.copytree(output_of(LLBOOT, "fetch", "--work", folder / "fetched").strip(), self.source, symlinks=True, dirs_exist_ok=True)
            for arguments in ["init", "-q"], ["add", "-Af"], ["commit", "-qm", "base"]:
                git(self.source, *arguments)
        self.history: History = make_history(self.source)
        git(self.source, "checkout", "-qf", "--detach", self.history.mended)

    def edit(self, name: str, old: str, new: str) -> None:
        """The time makes it new to ccache."""
        path = self.source / name
        text = path.read_text()
        path.unlink()
        path.write_text(text.replace(old, new, 1) + f"\n// {time.time()}\n")

    def plain_seconds(self, objects: list[str]) -> list[float]:
        commands = {argv[argv.index("-o") + 1]: argv for argv in
                    (shlex.split(entry["command"]) for entry in json.loads((self.stage / "compile_commands.json").read_text()))}
        with tempfile.NamedTemporaryFile() as output:
            return on_every_core(lambda argv: cpu_seconds(*argv, "-o", output.name, cwd=self.stage), [commands[name] for name in objects])

    def readers(self) -> dict[str, set[str]]:
        """For each file of the source, those of llc's objects that read it."""
        wanted = {words[words.index("-o") + 1] for words in map(str.split, output_of("ninja", "-C", self.stage, "-t", "commands", "llc").splitlines())
                  if "-c" in words and "-o" in words}
        readers: dict[str, set[str]] = {}
        for block in output_of("ninja", "-C", self.stage, "-t", "deps").split("\n\n"):
            name, _, files = block.partition("\n")
            for file in files.split() if name.partition(":")[0] in wanted else []:
                readers.setdefault(os.path.normpath(file).partition("/source/tree/")[2], set()).add(name.partition(":")[0])
        return readers

    def steps_of_git(self) -> list[Step]:
        """What a step that does not build has compiled is counted in the next."""
        history, readers = self.history, self.readers()
        steps: list[Step] = []
        changed: set[str] = set()
        at, answer = history.bad, git(self.source, "bisect", "start", "--no-checkout", history.bad, history.good)
        while "is the first bad commit" not in answer:
            commit = git(self.source, "rev-parse", "BISECT_HEAD").strip()
            changed |= readers.keys() & git(self.source, "diff", "--name-only", at, commit).split()
            builds = git(self.source, "show", "-s", "--format=%s", commit).strip() != "broken"
            if builds:
                steps, changed = [*steps, Step(changed, {name for file in changed for name in readers[file]})], set()
            is_bad = WRONG in git(self.source, "show", f"{commit}:{MISCOMPILED}")
            at, answer = commit, git(self.source, "bisect", "skip" if not builds else "bad" if is_bad else "good")
        git(self.source, "bisect", "reset")
        return steps

    def time_git(self) -> list[Step]:
        """Each file that its steps compile is compiled once, and counted as often."""
        steps = self.steps_of_git()
        objects = sorted({name for step in steps for name in step.objects})
        seconds = dict(zip(objects, self.plain_seconds(objects), strict=True))
        (self.stage / "bin/llc").unlink()
        link = self.plain_ninja()
        for step in steps:
            step.seconds = sum(seconds[name] for name in step.objects) + link * bool(step.objects)
        counts = " + ".join(str(len(step.objects)) for step in steps)
        row("git bisect run", f"{sum(step.seconds for step in steps) / 60:.1f} CPU-minutes, for {counts} compiles")
        return steps

    def plain_ninja(self) -> float:
        """The CPU time of `ninja llc`, with a launcher that only starts the compiler."""
        launcher = self.stage.parent / "bin/llboot-cc"
        aside = launcher.rename(launcher.with_suffix(".aside"))
        try:
            launcher.symlink_to(shutil.which("env") or "env")
            return cpu_seconds("ninja", "llc", cwd=self.stage)
        finally:
            aside.replace(launcher)

    def confirm(self, steps: list[Step]) -> None:
        """One of them for real: the smallest that takes half a minute."""
        step = min(steps, key=lambda step: (step.seconds < 30, abs(step.seconds - 30)))
        self.plain_ninja()
        for name in step.files:
            (self.stage.parent / "source/tree" / name).touch()
        row("one of its steps, for real", f"{self.plain_ninja():.0f} s, summed as {step.seconds:.0f} s")

    def try_docs(self) -> None:
        for _ in range(2):  # the first builds the tree
            self.edit("llvm/docs/FAQ.rst", "", "")
            started = time.monotonic()
            result = json.loads(output_of(LLBOOT, "try", "HEAD", "--json", *self.flags))
        row("try, for a change to docs", f"{time.monotonic() - started:.2f} s, {result['ran']} tests run")
        git(self.source, "checkout", "-q", "llvm/docs/FAQ.rst")

    def try_miscompile(self) -> str:
        self.edit(MISCOMPILED, RIGHT, WRONG)
        ours, failure = timed([LLBOOT, "try", "HEAD", *self.flags], until="FAIL: ")
        row("try, to its first failure", f"{ours:.0f} s; {failure}")
        (changed,) = self.readers()[MISCOMPILED]
        (self.stage / changed).touch()
        checking, theirs = timed(["env", "LIT_OPTS=--order=lexical", "ninja", "-C", self.stage, "check-llvm"], until="FAIL: ")
        checking += self.plain_seconds([changed])[0]
        row("ninja check-llvm, to its own", f"{checking:.0f} s, {checking / ours:.1f} times as much; {theirs}")
        return failure.removeprefix("FAIL: ")

    def bisect(self, test: str, plain: float) -> None:
        with tempfile.TemporaryDirectory(prefix="llboot-bench-") as empty:  # an earlier run's objects would be in ccache
            seconds, answer = timed([LLBOOT, "bisect", self.history.good, self.history.bad, "--test", test, *self.flags[:-1], empty])
        if self.history.culprit not in answer:
            raise SystemExit(f"bisect blames {answer}")
        row("bisect", f"{seconds / 60:.1f} CPU-minutes, {seconds / plain:.2f} of that, and the right commit")


def main() -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # so that the time of orphans counts
    hunt = Hunt(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else sys.exit(__doc__)
    hunt.try_docs()
    test = hunt.try_miscompile()
    steps = hunt.time_git()
    hunt.bisect(test, sum(step.seconds for step in steps))
    hunt.confirm(steps)


if __name__ == "__main__":
    main()
