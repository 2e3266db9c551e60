"""The benchmark's arithmetic, and a run of it on the miniature project."""
import lzma
import subprocess
import sys

from support import ROOT, Mini, TestCase, environment, output_of, tests_of

sys.path.append(str(ROOT / "ci"))
import fit_costs


class Bench(TestCase):
    def test_costs_are_fitted_by_kind_and_size_and_keep_their_total(self):
        shipped = {"batch": [5, 0], "link": [5]}
        jobs = [fit_costs.Job("batch", 6, 1), fit_costs.Job("batch", 10, 2), fit_costs.Job("batch", 22, 5), fit_costs.Job("link", 2, 0)]
        fitted = fit_costs.fit(jobs, shipped)
        self.assertEqual(fitted, {"batch": [1, 2], "link": [1]})
        self.assertEqual([round(ratio, 6) for ratio in fit_costs.foreseen_times_left(jobs, fitted)], [1] * 9)
        self.assertAlmostEqual(fit_costs.foreseen_times_left(jobs, shipped)[0], 6 * 3 / 34)

    def test_every_figure_comes_out(self):
        mini = Mini(self.folder, "--runtimes", "none", "--store", self.folder / "store")
        for component, name in ("llvm", "LLVM"), ("clang", "Clang"), ("lld", "lld"):
            mini.suite(component, name, tests_of(passing=2))
        flags = mini.arguments()
        text = output_of(ROOT / "ci/bench.py", "--suites", *flags, env=environment())
        self.assertRegex(text, r"one plain stage +[\d.]+ ± 0.0 CPU-minutes, from 12 of its 12 compiles")
        for name in "stage3", "compare", "llboot's build", "lost to failed batches", "cores kept busy", "llboot and its launcher", "build again", "the shipped clang", \
                "a second work directory":
            self.assertRegex(text, rf"(?m)^{name} +.*[1-9]")
        self.assertRegex(text, r"replayed on 64 cores +[\d.]+ minutes, [\d.]+ times less")
        self.assertRegex(text, r"the suites on 64 cores +add -?\d+ s, -?[\d.]+ of what check-all adds")
        mini.build()
        fit, stage, record = [sys.executable, ROOT / "ci/fit_costs.py"], self.folder / "work/stage3", self.folder / "stage3.xz"
        record.write_bytes(lzma.compress(output_of(*fit, "--record", stage).encode()))
        for jobs in stage, record:
            self.assertRegex(output_of(*fit, jobs), r"\*Linking CXX executable\* +[1-9]")

        self.assertRegex(output_of(ROOT / "ci/bench_commands.py", *flags, env=environment()), r"(?m)^package +[\d.]+ s +[\d.]+ CPU-s +[1-9]\d* MiB")
        refused = subprocess.run([ROOT / "ci/bench.py", *flags, "--work", self.folder / "other", "--until", "stage1.build"], env=environment(), capture_output=True)
        self.assertIn(b"came from the store", refused.stderr)
