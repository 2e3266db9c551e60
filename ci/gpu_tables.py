#!/usr/bin/env python3
"""Holds offload/architectures.yaml and toolkits.yaml against LLVM's source: what its clang compiles for, and what its runtime loads.
    usage: ci/gpu_tables.py VERSION...
"""
import json
import re
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from matrix import LLBOOT, Failure, passes, run, source_of, sum_up  # noqa: E402


def text_of(tree: Path, *patterns: str) -> str:
    return "".join(path.read_text() for pattern in patterns for path in tree.glob(pattern))


def listed(version: str, *flags: str) -> set[str]:
    argv = [str(LLBOOT), "gpus", "--json", "--llvm", version, "--cuda", "none", "--amdgpu", "none", *flags]
    found = json.loads(subprocess.run(argv, stdout=subprocess.PIPE, check=True).stdout)
    return {*found["nvptx"]["supported"], *found["amdgpu"]["supported"]}


def compiled_for(tree: Path) -> set[str]:
    table = text_of(tree, "clang/lib/Basic/Cuda.cpp", "clang/lib/Basic/OffloadArch.cpp")
    names = {f"sm_{number}" for number in re.findall(r"\bSM2?\((\d+[af]?)\b", table)}
    names |= {f"gfx{number}" for number in re.findall(r"\bGFX\((\d\w+)\)", table)}
    return names | set(re.findall(r'"(sm_\d+|gfx[\d-]+generic)"', table))


def is_loaded(tree: Path, name: str) -> bool:
    header = text_of(tree, "llvm/include/llvm/BinaryFormat/ELF.h")
    loader = text_of(tree, "offload/plugins-nextgen/common/src/Utils/ELF.cpp")
    if name.startswith("sm_"):
        highest = re.search(r"> EF_CUDA_SM(\d+)", loader)
        return 35 <= int(name[3:].rstrip("af")) <= (int(highest[1]) if highest else 999)
    if name.startswith("gfx6"):  # they have no HSA runtime
        return False
    numbers = {gpu: int(number, 16) for gpu, number in re.findall(r"MACH_AMDGCN_(GFX\w+)\s*=\s*(0x\w+)", header)}
    numbers |= {gpu: int(number, 16) for number, gpu in re.findall(r"X\((0x\w+), EF_AMDGPU_MACH_AMDGCN_(GFX\w+)", header)}
    bounds = [numbers[gpu] for gpu in re.findall(r"[<>]\s+EF_AMDGPU_MACH_AMDGCN_(GFX\w+)", loader)] or [numbers["GFX700"], 999]
    return bounds[0] <= numbers[name.upper().replace("-", "_")] <= bounds[1]


def check(version: str) -> None:
    tree = Path(source_of(version))
    known = compiled_for(tree)
    own_list = " ".join(re.findall(r"set\(all_(?:amdgpu|nvptx)_architectures([^)]*)\)",
                                   text_of(tree, "offload/DeviceRTL/CMakeLists.txt", "openmp/libomptarget/DeviceRTL/CMakeLists.txt")))
    served = {name for name in set(re.findall(r"\w+", own_list)) or known if is_loaded(tree, name)}
    for what, ours, theirs in ("compiled for", listed(version, "--preset", "core"), known), ("loaded", listed(version), served):
        if ours != theirs:
            raise Failure(f"{what}: llboot lacks {sorted(theirs - ours)}, and wrongly has {sorted(ours - theirs)}")
    plan = json.loads(run(LLBOOT, "plan", "--json", "--llvm", version, "--cuda", "8.0", "--amdgpu", "gfx90a").stdout)
    driver = text_of(tree, "clang/lib/Driver/Driver.cpp", "clang/lib/Basic/OffloadArch.cpp")
    for triple in plan["stages"][-1]["cmake"].get("LLVM_RUNTIME_TARGETS", "default").split(";")[1:]:
        if triple not in driver:
            raise Failure(f"clang does not look for runtimes in the folder {triple}")
    for gpu, features in re.findall(r'\{\{"(gfx[\w-]+)"\}, *\{"\1"\},(.*)', text_of(tree, "llvm/lib/TargetParser/TargetParser.cpp")):
        for feature in ("xnack", "sramecc") if gpu in known else ():
            argv = [str(LLBOOT), "gpus", "--llvm", version, "--preset", "core", "--cuda", "none", "--amdgpu", f"{gpu}:{feature}+"]
            if (subprocess.run(argv, capture_output=True).returncode == 0) != bool(re.search(rf"FEATURE_{feature.upper()}\b", features)):
                raise Failure(f"llboot is wrong about {feature} on {gpu}")


if __name__ == "__main__":
    sys.exit(sum_up([passes(f"tables {version}", check, version) for version in sys.argv[1:]]))
