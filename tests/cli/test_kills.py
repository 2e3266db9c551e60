"""Builds that are killed at seeded random moments. ci/soak.sh runs the long form."""
import collections
import json
import os
import random
import shutil
import signal
import time

from support import Mini, TestCase, llboot_json, wait_for

SIGNALS = [signal.SIGKILL] * 3 + [signal.SIGTERM, signal.SIGINT, signal.SIGHUP]
KILLS_TO_A_BUILD = 10


def step_times(work):
    return {step["id"]: step["seconds"] for step in llboot_json("status", work)["steps"] if step["runs"]}


def starts(work):
    journal = work / "journal.jsonl"
    lines = journal.read_text().split("\n")[:-1] if journal.exists() else []
    return [json.loads(line)["step"] for line in lines if '"started"' in line and line.endswith("}}")]


def interrupt(start, work, times, step, chooser):
    """Starts a build, and signals it at a random moment of `step`, or of the next that runs.
    Returns the step that was last begun, or None if the build ended first."""
    before, later = len(starts(work)), list(times)[list(times).index(step):]
    with start() as build:
        wait_for(lambda: build.poll() is not None or set(starts(work)[before:]) & set(later), 1000)
        time.sleep(chooser.uniform(0, times[step]))
        build.send_signal(chooser.choice(SIGNALS))
    assert build.returncode <= 0, f"a resumed build failed with {build.returncode} after {starts(work)}"
    return starts(work)[-1] if build.returncode else None


class Kills(TestCase):
    def test_a_build_that_is_killed_anywhere_ends_as_an_unbroken_one(self):
        mini = Mini(self.folder)

        def installed():
            return {name: (mini.prefix / name).read_bytes() for name in mini.manifest()["files"]}

        def built():
            return {path: path.read_bytes() for path in mini.work.glob("stage?/**/*.[oa]")}

        mini.build()
        unbroken, times = (installed(), built()), step_times(mini.work)
        chooser, kills = random.Random(7), collections.Counter()
        while sum(kills.values()) < int(os.environ.get("LLBOOT_TEST_KILLS", KILLS_TO_A_BUILD - 2)):
            shutil.rmtree(mini.work)
            steps = chooser.choices(list(times), [seconds**0.5 for seconds in times.values()], k=KILLS_TO_A_BUILD)
            for step in sorted(steps, key=list(times).index):
                hit = interrupt(mini.start, mini.work, times, step, chooser)
                kills.update([hit.split(".")[-1]] if hit else [])
                self.assertEqual(installed(), unbroken[0])  # the old toolchain, or the new one
            mini.build()
            self.assertEqual((installed(), built()), unbroken)
        print(f"{sum(kills.values())} kills, in these steps: {dict(kills)}", flush=True)
