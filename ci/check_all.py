"""A plain `ninja check-all` as a folder that `llboot report --cores` can replay."""
import json
from pathlib import Path

from baseline import Baseline, object_of
from recorded import log_seconds, logged_seconds


def write_check_all(folder: Path, baseline: Baseline, compile_seconds: float, work: Path, stage: Path) -> None:
    """The estimate for its compiles is shared among them as llboot's stage shares its own. Links and tests take as long as there.

    One lit then finds all tests, and starts them in the order of their names, as it does with no times from an earlier run.
    """
    theirs = logged_seconds(stage)
    weights = {name: theirs.get(name, 1.0) for name in map(object_of, baseline.test_compiles())}
    times = {name: compile_seconds * weight / sum(weights.values()) for name, weight in weights.items()}
    inputs: dict[str, list[str]] = {name: [] for name in times}
    for argv in baseline.test_commands:
        if "-o" in argv and "-c" not in argv and object_of(argv) in theirs:
            times[object_of(argv)], inputs[object_of(argv)] = theirs[object_of(argv)], [word for word in argv if word in weights]
    suites = [json.loads(path.read_text()) for path in work.glob("tests/*/times.json")]
    inputs["lit"], times["lit"] = list(times), sum(suite["start"] for suite in suites)
    for index, (_, seconds) in enumerate(sorted(test for suite in suites for test in suite["tests"].items())):
        inputs[f"test{index}"], times[f"test{index}"] = ["lit"], seconds
    folder.mkdir()
    (folder / "build.ninja").write_text("".join(f"build {name}: RUN {' '.join(needs)}\n" for name, needs in inputs.items())
                                        + f"build all: phony {' '.join(inputs)}\n")
    log_seconds(folder, times)
