"""Builds that are killed at seeded random moments. ci/soak.sh runs the long form."""
import os
import random
import shutil
import signal
import time

from support import Mini, TestCase

SIGNALS = [signal.SIGKILL] * 3 + [signal.SIGTERM, signal.SIGINT, signal.SIGHUP]


def timed(action):
    started = time.monotonic()
    action()
    return time.monotonic() - started


def interrupt(build, chooser, longest):
    """Returns the build's exit status: negative if the signal came before its end."""
    with build:
        time.sleep(chooser.uniform(0, longest))
        build.send_signal(chooser.choice(SIGNALS))
    return build.returncode


class Kills(TestCase):
    def test_a_build_that_is_killed_anywhere_ends_as_an_unbroken_one(self):
        mini = Mini(self.folder)

        def installed():
            return {name: (mini.prefix / name).read_bytes() for name in mini.manifest()["files"]}

        def built():
            return {path: path.read_bytes() for path in mini.work.glob("stage?/**/*.[oa]") if ".parts" not in str(path)
                    and "CompilerId" not in str(path)}

        whole = timed(mini.build)
        unbroken = installed(), built()
        shutil.rmtree(mini.work)

        chooser, kills, builds = random.Random(7), 0, 1
        while kills < int(os.environ.get("LLBOOT_TEST_KILLS", 10)):
            status = interrupt(mini.start(), chooser, whole / 3)
            self.assertLessEqual(status, 0)
            self.assertEqual(installed(), unbroken[0])  # the old toolchain, or the new one
            kills += status < 0
            if status == 0:
                self.assertEqual(built(), unbroken[1])
                shutil.rmtree(mini.work)
                builds += 1
        mini.build()
        self.assertEqual((installed(), built()), unbroken)
        print(f"{kills} kills in {builds} builds of the miniature project", flush=True)
