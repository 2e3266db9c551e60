#!/usr/bin/python3
"""Builds the runtimes that LLVM 21 and later make for the GPUs themselves, and links Fortran with them.

A build of the default preset reaches them only after hours. Here installs stand in for the last
stage's clang, flang, lld and LLVM's tools, and for the host's runtimes. Each comes from the first
PREFIX that has it. libc demands that clang has the source's very version.
First run: tools/packages.sh llboot toolchain runtimes check matrix && make
    usage: ci/gpu_runtimes.py [--configure-only] PREFIX... [LLBOOT FLAG]...
    as in: ci/gpu_runtimes.py ~/.local/opt/llvm-22.1.8-core /usr/lib/llvm-22 --cuda 8.0 --amdgpu none
"""
import json
import re
import shutil
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

import yaml

sys.dont_write_bytecode = True
from matrix import LLBOOT, ROOT, Failure, Table, lend_tools, nested_configures, passes, run, source_of, sum_up

# Copied, not linked: they look for headers and libraries beside their own file.
TOOLS = "clang clang++ flang ld.lld clang-linker-wrapper clang-nvlink-wrapper llvm-offload-binary llvm-ar llvm-ranlib llvm-nm llvm-link opt".split()
HOST_FORTRAN_FILES = ("lib/clang/*/lib/*-linux-*/libflang_rt.runtime.a", "include/flang/*.mod", "lib/clang/*/finclude/flang/*-linux-*/*.mod")
LIBRARY_OF = {"compiler-rt": "libclang_rt.builtins.a", "libc": "libc.a", "libcxx": "libc++.a", "libcxxabi": "libc++abi.a",
              "flang-rt": "libflang_rt.runtime.a", "openmp": "libompdevice.a"}


def first_of(prefixes: list[Path], pattern: str) -> Path | None:
    return next((path for prefix in prefixes for path in prefix.glob(pattern)), None)


def copy_compilers(prefixes: list[Path], stage: Path, major: str) -> None:
    for tool in TOOLS:
        if found := first_of(prefixes, f"bin/{tool}"):
            program = stage / "bin" / found.resolve().name
            if not program.exists():
                shutil.copy(found, program)
            if program.name != tool:
                (stage / "bin" / tool).symlink_to(program.name)
    libraries = [path for prefix in reversed(prefixes) for pattern in ("lib/*.so*", "lib/*-linux-*/*.so*") for path in prefix.glob(pattern)]
    for library in {path.name: path for path in libraries}.values():
        (stage / "lib" / library.name).symlink_to(library)
    headers = f"lib/clang/{major}/include"
    shutil.copytree(prefixes[0] / headers, stage / headers, dirs_exist_ok=True)
    lend_tools(stage)


def configure_last_stage(prefixes: list[Path], flags: list[str], work: Path) -> Table:
    """Returns the plan."""
    version = run(prefixes[0] / "bin/clang", "-dumpversion").stdout.strip()
    flags = ["--source", source_of(version), "--work", str(work), *flags]
    run(LLBOOT, "fetch", *flags)
    plan: Table = json.loads(run(LLBOOT, "plan", "--json", *flags).stdout)
    *earlier, last = plan["stages"]
    for stage in earlier:
        lend_tools(Path(stage["folder"]))
    folder = Path(last["folder"])
    run(*next(step["argv"] for step in plan["steps"] if step["id"] == f"{folder.name}.configure"))
    copy_compilers(prefixes, folder, version.split(".")[0])
    return plan


def check_gpu(stage: Table, triple: str, build: bool) -> None:
    folder = Path(stage["folder"])
    commands = nested_configures(folder)
    for part in "builtins", "runtimes":
        nested = folder / "runtimes" / f"{part}-{triple}-bins"
        if nested in commands:
            run(*commands[nested], "-B", nested)
            run("ninja", "-C", nested, *([] if build or part == "builtins" else ["-n"]))
    targets = "".join(run("ninja", "-C", nested, "-t", "targets", "all").stdout for nested in commands if triple in nested.name)
    for runtime in stage["cmake"][f"RUNTIMES_{triple}_LLVM_ENABLE_RUNTIMES"].split(";"):
        library = f"{triple}/{LIBRARY_OF[runtime]}"
        if not (any(folder.glob(f"lib/**/{library}")) if build else f"{library}:" in targets):
            raise Failure(f"{runtime} makes no {library}")


def lend_host_runtimes(prefixes: list[Path], stage: Path) -> None:
    """Where flang looks by itself. A folder that -L names would be searched for the GPU's libraries too."""
    places = {stage / path.relative_to(prefix): path for prefix in reversed(prefixes) for pattern in HOST_FORTRAN_FILES for path in prefix.glob(pattern)}
    for name in "libomp.so", "libomptarget.so":
        if not (found := first_of(prefixes, f"lib/**/{name}")):
            raise Failure(f"no PREFIX has {name}")
        places[stage / "lib" / name] = found
    for place, path in places.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.unlink(missing_ok=True)
        place.symlink_to(path)


def links(command: list[object], features: set[str]) -> bool:
    try:
        run(*command, *(f"-DWITH_{name}" for name in features))
    except Failure:
        return False
    return True


def check_fortran(plan: Table, prefixes: list[Path], triple: str) -> None:
    """Holds the plan's forecast against real links. Without Fortran's runtime, the feature that needs it must fail."""
    folder, gpu = Path(plan["stages"][-1]["folder"]), plan["gpus"]["nvptx" if triple.startswith("nvptx") else "amdgpu"][0]
    lend_host_runtimes(prefixes, folder)
    command: list[object] = [folder / "bin/flang", "-O2", "-fopenmp", f"--offload-arch={gpu}", ROOT / "offload/programs/features.F90",
                             "-Wl,--allow-shlib-undefined", "-module-dir", folder, "-o", folder / "features"]
    if plan["installation"].get("rocm_path"):
        command.append(f"--rocm-path={plan['installation']['rocm_path']}")
    features = {name for name, traits in yaml.safe_load((ROOT / "offload/features.yaml").read_text())["features"].items() if "alone" not in traits}
    unsupported = features & set(re.findall(r"\w+", re.sub(r"\(.*?\)", "", plan["fortran_offload"][gpu])))
    run(*command, *(f"-DWITH_{name}" for name in features - unsupported))
    if surprises := [name for name in unsupported if links(command, {name})]:
        raise Failure(f"{' and '.join(surprises)} links, against the forecast: {plan['fortran_offload'][gpu]}")
    (runtime,) = folder.glob(f"lib/**/{triple}/{LIBRARY_OF['flang-rt']}")
    runtime.write_text("!<arch>\n")
    if links(command, {"runtime"}):
        raise Failure(f"the program links without {runtime}")


def main() -> int:
    words = [word for word in sys.argv[1:] if word != "--configure-only"]
    prefixes = [Path(word).resolve() for word in takewhile(lambda word: not word.startswith("-"), words)]
    if not prefixes:
        sys.exit(__doc__)
    build, results = "--configure-only" not in sys.argv, []
    with tempfile.TemporaryDirectory(prefix="llboot-gpu-runtimes-") as scratch:
        plan = configure_last_stage(prefixes, words[len(prefixes):] or "--cuda 8.0 --amdgpu gfx90a".split(), Path(scratch, "work"))
        stage = plan["stages"][-1]
        for triple in stage["cmake"].get("LLVM_RUNTIME_TARGETS", "default").split(";")[1:]:
            results.append(passes(triple, check_gpu, stage, triple, build))
            if build and results[-1] and "flang-rt" in stage["cmake"][f"RUNTIMES_{triple}_LLVM_ENABLE_RUNTIMES"]:
                results.append(passes(f"Fortran for {triple}", check_fortran, plan, prefixes, triple))
    return sum_up(results)


if __name__ == "__main__":
    sys.exit(main())
