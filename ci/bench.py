#!/usr/bin/env python3
"""Sets llboot's CPU time beside that of plain CMake and Ninja; `make bench` runs it.

Further flags go to `llboot build`. docs/performance.md has the method.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
from baseline import Baseline, cpu_seconds, estimate_of, on_every_core
from check_all import write_check_all

LLBOOT = Path(os.environ.get("LLBOOT_BUILD", Path(__file__).resolve().parents[1] / "build"), "llboot")
QUICK_RECIPE = {"--preset": "core", "--tests": "none", "--cuda": "none", "--amdgpu": "none", "--store": "off"}
RECIPE = {"--preset": "core", "--runtimes": "openmp,offload", "--tests": "none", "--cuda": "9.0", "--amdgpu": "gfx90a"}
SAMPLE, TEST_SAMPLE = 60, 20
CORES = 16, 64, 128
# LLVM gives them to GCC, and clang refuses them.
GCC_ONLY_FLAGS = ["-fno-lifetime-dse"]
# They need no generated header, so nothing else is built first.
QUICK_LIBRARIES = ["LLVMDemangle", "LLVMSupport", "LLVMTableGen", "LLVMDebugInfoCodeView"]
# An installed clang stands in for those of stages 1 and 2.
QUICK_STAGES = {
    "stage 1": ["--until", "stage1.configure"],
    "stage 2": ["--until", "stage1.headers", "--host-cc", "clang-22", "--cmake", "stage1.CMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"],
    "stage 3": ["--until", "stage1.headers", "--host-cc", "clang-22", "--stages", "1"],
}


def read_json(*argv: object) -> Any:
    return json.loads(subprocess.run(list(map(str, argv)), stdout=subprocess.PIPE, check=True).stdout)


def with_recipe(flags: list[str], recipe: dict[str, str]) -> list[str]:
    return flags + [f"{flag}={value}" for flag, value in recipe.items() if not any(word.partition("=")[0] == flag for word in flags)]


def row(name: str, figure: str) -> None:
    print(f"{name:<34}{figure}", flush=True)


def quick(flags: list[str], scratch: Path) -> None:
    source = subprocess.run([LLBOOT, "fetch", *with_recipe(flags, QUICK_RECIPE)], text=True, stdout=subprocess.PIPE, check=True).stdout.strip()
    flags = with_recipe(["--source", source], QUICK_RECIPE)
    plain = Baseline(read_json(LLBOOT, "plan", "--json", *flags), scratch / "plain").build(*QUICK_LIBRARIES)
    row("one plain stage", f"{plain:.0f} s for {', '.join(QUICK_LIBRARIES)}")
    total = 0.0
    for name, own in QUICK_STAGES.items():
        cpu_seconds(LLBOOT, "build", *flags, "--work", scratch / name.replace(" ", ""), *own)
        seconds = cpu_seconds("ninja", "-C", scratch / name.replace(" ", "") / "stage1", *QUICK_LIBRARIES)
        row(f"as llboot's {name}", f"{seconds:.0f} s, {seconds / plain:.2f} of it")
        total += seconds
    row("all three", f"{total / plain:.2f} of one plain stage")


def compile_with(clang: Path, baseline: Baseline, argv: list[str]) -> float:
    driver = clang.with_name("clang++") if "++" in argv[0] else clang
    return cpu_seconds(driver, *(word for word in argv[1:] if word not in GCC_ONLY_FLAGS), "-w", cwd=baseline.folder)


def describe_build(report: Any, plan: Any, plain: float) -> None:
    steps = [step for step in report["steps"] if step["id"] not in ("fetch", "patch")]
    total = sum(step["cpu_seconds"] for step in steps)
    for phase in dict.fromkeys(step["id"].split(".")[0] for step in steps if step["cpu_seconds"]):
        seconds = sum(step["cpu_seconds"] for step in steps if step["id"].split(".")[0] == phase)
        row(phase, f"{seconds / 60:.1f} CPU-minutes, {seconds / plain:.2f} of it")
    row("llboot's build" + ("" if report["state"] == "finished" else ", so far"), f"{total / plain:.2f} of one plain stage")
    row("lost to failed batches", f"{sum(stage['wasted_seconds'] for stage in report['stages']) / total:.1%}")
    row("cores kept busy", f"{total / sum(step['seconds'] for step in steps) / plan['jobs']:.1%} of {plan['jobs']}")
    own = sum(stage["launcher_seconds"] for stage in report["stages"])
    own += sum(step["cpu_seconds"] for step in steps if step["id"].endswith((".prepare", ".headers")))
    row("llboot and its launcher", f"{own / total:.2%} of the CPU time")


def replayed(folder: object, cores: int) -> float:
    return float(read_json(LLBOOT, "report", folder, "--cores", cores, "--json")["seconds"])


def describe_waits(report: Any, plan: Any, baseline: Baseline, stage_seconds: list[float]) -> None:
    real = report["timeline"]["seconds"] - sum(step["seconds"] for step in report["steps"] if step["id"] == "fetch")
    plain = dict.fromkeys((plan["jobs"], *CORES), 0.0)
    for seconds in stage_seconds:
        baseline.log_estimated_times(Path(plan["stages"][-1]["folder"]), seconds)
        for cores in plain:
            plain[cores] += baseline.configure_seconds + replayed(baseline.folder, cores)
    for cores, theirs in plain.items():
        ours = replayed(plan["work"], cores)
        row(f"replayed on {cores} cores", f"{ours / 60:.1f} minutes, {theirs / ours:.2f} times less than three plain stages"
            + (f"; {ours / real:.2f} of the real wait" if cores == plan["jobs"] else ""))


def describe_suites(build: list[str], plan: Any, baseline: Baseline, scratch: Path) -> None:
    """A failing test takes its time like any other, so the verdict does not stop this."""
    without = {cores: replayed(plan["work"], cores) for cores in CORES}
    if subprocess.run([*build, "--tests", "all", "--install-anyway"], stdout=sys.stderr, check=False).returncode not in (0, 3):
        raise SystemExit("the suites did not end")
    shipped = Path(plan["stages"][-1]["folder"], "bin/clang")
    baseline.generate_headers(baseline.test_commands)
    sample = baseline.sample(TEST_SAMPLE, baseline.test_compiles())
    unit_tests = estimate_of(on_every_core(lambda argv: compile_with(shipped, baseline, argv), sample), len(baseline.test_compiles()))
    row("check-all's own compiles", f"{unit_tests.seconds / 60:.1f} ± {unit_tests.error / 60:.1f} CPU-minutes, {unit_tests.method}")
    write_check_all(scratch / "check-all", baseline, unit_tests.seconds, Path(plan["work"]), shipped.parents[1])
    for cores, before in without.items():
        ours, theirs = replayed(plan["work"], cores) - before, replayed(scratch / "check-all", cores)
        row(f"the suites on {cores} cores", f"add {ours:.0f} s, {ours / theirs:.2f} of what check-all adds")


def whole(flags: list[str], until: str | None, full: bool, suites: bool, scratch: Path) -> None:
    build = [str(LLBOOT), "build", "--plain", *flags, *(["--until", until] if until else [])]
    subprocess.run(build, stdout=sys.stderr, check=True)
    plan = read_json(LLBOOT, "plan", "--json", *flags)
    work = Path(plan["work"])
    report = read_json(LLBOOT, "report", "--json", "--work", work)
    if any(step.get("from_store") for step in report["steps"]):
        raise SystemExit("a stage came from the store, so there is no time to measure; name an empty --store and another --work")
    generators = [] if full else [f"-DLLVM_NATIVE_TOOL_DIR={work}/stage1/bin"]
    baseline = Baseline(plan, scratch / "plain", *generators)
    sample = baseline.sample(SAMPLE, baseline.compiles())
    plain = baseline.whole() if full else baseline.estimate(sample)
    row("one plain stage", f"{plain.seconds / 60:.1f} ± {plain.error / 60:.1f} CPU-minutes, {plain.method}")
    describe_build(report, plan, plain.seconds)
    if report["state"] == "finished":
        started = time.monotonic()
        cpu_seconds(*build)
        row("build again", f"{time.monotonic() - started:.2f} s")
        if plan["store"]:
            started = time.monotonic()
            cpu_seconds(*build, "--work", scratch / "second", "--prefix", scratch / "prefix", "--until", f"{plan['stages'][-1]['name']}.prepare")
            row("a second work directory", f"{time.monotonic() - started:.1f} s to its last stage")
        shipped = Path(plan["stages"][-1]["folder"], "bin/clang")
        reference = baseline.folder / "bin/clang" if full else Path("/usr/lib/llvm-22/bin/clang")
        # In turns, so that both see the same load.
        times = on_every_core(lambda argv: [compile_with(clang, baseline, argv) for clang in (shipped, reference)], sample)
        ours, theirs = map(sum, zip(*times))
        row("the shipped clang", f"{ours / theirs:.2f} of the time of {'the plain stage' if full else reference}")
        by_clang = baseline.configure_seconds + estimate_of([time for time, _ in times], len(baseline.compiles())).seconds
        # This one waits for its own TableGen.
        describe_waits(report, plan, Baseline(plan, scratch / "replayed"), [plain.seconds, by_clang, by_clang])
        if suites:
            describe_suites(build, plan, baseline, scratch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--quick", action="store_true", help="a few libraries in the place of a build")
    parser.add_argument("--full", action="store_true", help="build the whole baseline, and not a sample")
    parser.add_argument("--suites", action="store_true", help="then run the suites, and set them beside check-all")
    parser.add_argument("--until", metavar="STEP", help="measure the build up to this step")
    options, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory(prefix="llboot-bench-") as scratch:
        if options.quick:
            quick(flags, Path(scratch))
        else:
            whole(with_recipe(flags, RECIPE), options.until, options.full, options.suites, Path(scratch))


if __name__ == "__main__":
    main()
