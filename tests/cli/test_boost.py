"""The throwaway clangs' faster copies, on the miniature project with the real llvm-bolt."""
import json
import shutil

from support import MINI_ANSWER, Mini, TestCase, edit, llboot_json, output_of, scratch_folder, script, write


def boosted_clangs(mini, stage):
    return list(mini.work.glob(f"stage{stage}/bin/llboot-boosted*"))


def boostable(folder, *flags):
    mini = Mini(folder, "--cmake", "all.MINI_FAULT=MINI_RETURNS", "--no-install", *flags)
    write(mini.source / "llvm/lib/Core/Dominators.cpp", "int dominates(int a) { return a + 1; }\n")
    return mini


class Boosted(TestCase):
    def test_boosteds_compile_and_one_that_crashes_is_dropped(self):
        mini = boostable(self.folder / "a földer", "--stages", "2")
        mini.build("--boost", "always", "--until", "stage2.boost")
        (boosted,) = boosted_clangs(mini, 1)
        self.assertIn(".note.bolt_info", output_of("readelf", "-SW", boosted))

        tally = self.folder / "tally"
        script(boosted, f'echo "$*" >>{tally}\nkill -SEGV $$')
        self.assertIn("the boosted clang failed", mini.build().stderr)
        self.assertIn("/llvm/include", tally.read_text())  # a file or a header, whichever came first
        self.assertEqual(boosted_clangs(mini, 1), [])
        self.assertEqual(mini.answer(2), MINI_ANSWER)

        plain = {path: path.read_bytes() for path in (mini.work / "stage2").rglob("*.o")}
        shutil.rmtree(mini.work / "stage2")
        mini.build("--boost", "always")
        self.assertEqual([path for path, content in plain.items() if path.read_bytes() != content], [])
        self.assertEqual(mini.steps_run(), [])

        (old,) = boosted_clangs(mini, 1)
        script(old, "echo an old clang; exit 1")
        edit(mini.source / "llvm/include/mini/Base.h", "100", "200")
        mini.build()
        self.assertNotEqual(mini.answer(2), MINI_ANSWER)

    def test_a_long_stage_starts_while_its_clang_is_boosted(self):
        mini = boostable(self.folder, "--boost", "auto", "--until", "stage2.build")
        write(mini.source / "llvm/lib/Core/Long.cpp", f"// {'x' * 50_000_000}\n")
        mini.build()
        events = [(entry["step"], entry["state"]) for entry in map(json.loads, (mini.work / "journal.jsonl").read_text().splitlines())]
        self.assertLess(events.index(("stage2.build", "started")), events.index(("stage2.boost", "done")))
        self.assertEqual((len(boosted_clangs(mini, 1)), mini.answer(2)), (1, MINI_ANSWER))

        # A replay makes it only where it would pay, and else takes the stage as it would be without.
        write(mini.work / "logs/stage2.boost.log", "boosted: the file that it trained on takes 3.0 s, from 4.0 s\n")
        replays = [{step["id"]: step["seconds"] for step in llboot_json("report", mini.work, "--cores", cores)["steps"]} for cores in (2, 64)]
        self.assertEqual([replay["stage2.boost"] > 0 for replay in replays], [True, False])

    def test_the_instrumented_stage_and_stage_2_share_one_boosted_clang(self):
        mini = boostable(self.folder, "--optimize", "pgo", "--boost", "always")
        self.assertEqual(mini.build("--until", "stage2.boost").stderr.count("boosted: "), 1)
        self.assertIn("boosted: ", (mini.work / "logs/instrumented.boost.log").read_text())
        first, second = boosted_clangs(mini, 1)
        self.assertTrue(first.samefile(second))


class NotBoosted(TestCase):
    def test_a_short_stage_is_left_alone_and_always_reports_what_fails(self):
        mini = Mini(self.folder, "--no-install", "--until", "stage2.boost")
        mini.build("--boost", "auto")
        self.assertIn("too short to gain", (mini.work / "logs/stage2.boost.log").read_text())
        self.assertIn("no */Dominators.cpp to train on", mini.build("--boost", "always", code=1).stderr)
        self.assertEqual(boosted_clangs(mini, 1), [])

    def test_auto_boosts_only_what_compare_checks(self):
        def boosts(*flags):
            return [step["id"] for step in llboot_json("plan", "--work", scratch_folder(), *flags)["steps"] if step["id"].endswith(".boost")]

        self.assertEqual(boosts(), ["stage2.boost", "stage3.boost"])
        for boost, awaited in ("auto", []), ("always", ["stage3.boost"]):
            steps = {step["id"]: step for step in llboot_json("plan", "--work", scratch_folder(), "--boost", boost)["steps"]}
            self.assertEqual(steps["stage3.build"]["after"], awaited)
        self.assertEqual(boosts("--stages", "2", "--boost", "always"), ["stage2.boost"])
        for flags in ["--stages", "2"], ["--compare", "none"], ["--boost", "none"], ["--boost", "off"]:
            self.assertEqual(boosts(*flags), [])
