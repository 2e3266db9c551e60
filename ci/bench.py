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
from baseline import Baseline, cpu_seconds, on_every_core

LLBOOT = Path(os.environ.get("LLBOOT_BUILD", Path(__file__).resolve().parents[1] / "build"), "llboot")
QUICK_RECIPE = {"--preset": "core", "--tests": "none", "--cuda": "none", "--amdgpu": "none", "--store": "off"}
RECIPE = {"--preset": "core", "--runtimes": "openmp,offload", "--tests": "none", "--cuda": "9.0", "--amdgpu": "gfx90a"}
SAMPLE = 60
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


def describe_waits(report: Any, plan: Any, baseline: Baseline) -> None:
    real = report["timeline"]["seconds"] - sum(step["seconds"] for step in report["steps"] if step["id"] == "fetch")
    for cores in plan["jobs"], 16, 64, 128:
        ours, stage = (read_json(LLBOOT, "report", folder, "--cores", cores, "--json")["seconds"] for folder in (plan["work"], baseline.folder))
        row(f"replayed on {cores} cores", f"{ours / 60:.1f} minutes, {3 * (baseline.configure_seconds + stage) / ours:.2f} times less than three plain stages"
            + (f"; {ours / real:.2f} of the real wait" if cores == plan["jobs"] else ""))


def whole(flags: list[str], until: str | None, full: bool, scratch: Path) -> None:
    build = [str(LLBOOT), "build", "--plain", *flags, *(["--until", until] if until else [])]
    subprocess.run(build, stdout=sys.stderr, check=True)
    plan = read_json(LLBOOT, "plan", "--json", *flags)
    work = Path(plan["work"])
    report = read_json(LLBOOT, "report", "--json", "--work", work)
    if any(step.get("from_store") for step in report["steps"]):
        raise SystemExit("a stage came from the store, so there is no time to measure; name an empty --store and another --work")
    generators = [] if full else [f"-DLLVM_NATIVE_TOOL_DIR={work}/stage1/bin"]
    baseline = Baseline(plan, scratch / "plain", *generators)
    sample = baseline.sample(SAMPLE)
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
        if not full:
            baseline.log_estimated_times(Path(plan["stages"][-1]["folder"]), plain.seconds)
        describe_waits(report, plan, baseline)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--quick", action="store_true", help="a few libraries in the place of a build")
    parser.add_argument("--full", action="store_true", help="build the whole baseline, and not a sample")
    parser.add_argument("--until", metavar="STEP", help="measure the build up to this step")
    options, flags = parser.parse_known_args()
    with tempfile.TemporaryDirectory(prefix="llboot-bench-") as scratch:
        if options.quick:
            quick(flags, Path(scratch))
        else:
            whole(with_recipe(flags, RECIPE), options.until, options.full, Path(scratch))


if __name__ == "__main__":
    main()
