"""The times that Ninja and the launcher have recorded in a build folder."""
import json
from pathlib import Path


def logged_seconds(folder: Path) -> dict[str, float]:
    """By output, in the order in which the jobs first ended."""
    logged = {}
    for line in (folder / ".ninja_log").read_text().splitlines()[1:]:
        start, end, _, name, _ = line.split("\t")
        logged[name] = (int(end) - int(start)) / 1000
    return logged


def log_seconds(folder: Path, times: dict[str, float]) -> None:
    """As if Ninja had taken that long for these outputs."""
    (folder / ".ninja_log").write_text("# ninja log v5\n" + "".join(f"0\t{time * 1000:.0f}\t0\t{name}\t0\n" for name, time in times.items()))


def compile_seconds(folder: Path, output: str) -> float | None:
    """From the launcher's record, since Ninja's time for a compile includes its wait for memory."""
    record = folder / f"{output}.llboot"
    if not (output.endswith(".o") and record.exists()):
        return None
    times = json.loads(record.read_text())
    return float(times["cpu_seconds"] + times.get("remote_seconds", 0))
