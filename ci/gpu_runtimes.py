#!/usr/bin/python3
"""Builds the runtimes that LLVM 21 and later make for the GPUs themselves, in minutes.

A build of the default preset reaches them only after hours. Here an installed clang, with its lld
and LLVM's tools, stands in for the last stage's. libc demands that it has the source's very version.
flang-22 stands in for flang if that install has none. First run: tools/packages.sh llboot toolchain
runtimes check && make
    usage: ci/gpu_runtimes.py [--configure-only] PREFIX [LLBOOT FLAG]...
    as in: ci/gpu_runtimes.py /usr/lib/llvm-22 --cuda 8.0 --amdgpu none
"""
import json
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
from matrix import LLBOOT, Failure, Table, lend_tools, nested_configures, passes, run, source_of, sum_up

# Copied, not linked: they look for headers and libraries beside their own file.
TOOLS = "clang clang++ flang ld.lld clang-nvlink-wrapper llvm-ar llvm-ranlib llvm-nm llvm-link opt".split()
LIBRARY_OF = {"compiler-rt": "libclang_rt.builtins.a", "libc": "libc.a", "libcxx": "libc++.a", "libcxxabi": "libc++abi.a",
              "flang-rt": "libflang_rt.runtime.a", "openmp": "libompdevice.a"}


def copy_compilers(prefix: Path, stage: Path, major: str) -> None:
    for tool in TOOLS:
        if (prefix / "bin" / tool).exists():
            shutil.copy(prefix / "bin" / tool, stage / "bin" / tool)
    for library in (prefix / "lib").glob("*.so*"):
        (stage / "lib" / library.name).symlink_to(library)
    headers = f"lib/clang/{major}/include"
    shutil.copytree(prefix / headers, stage / headers, dirs_exist_ok=True)
    lend_tools(stage)


def configure_last_stage(prefix: Path, flags: list[str], work: Path) -> Table:
    version = run(prefix / "bin/clang", "-dumpversion").stdout.strip()
    flags = ["--source", source_of(version), "--work", str(work), *flags]
    run(LLBOOT, "fetch", *flags)
    plan = json.loads(run(LLBOOT, "plan", "--json", *flags).stdout)
    *earlier, last = plan["stages"]
    for stage in earlier:
        lend_tools(Path(stage["folder"]))
    folder = Path(last["folder"])
    run(*next(step["argv"] for step in plan["steps"] if step["id"] == f"{folder.name}.configure"))
    copy_compilers(prefix, folder, version.split(".")[0])
    return last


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


def main() -> int:
    words = [word for word in sys.argv[1:] if word != "--configure-only"]
    if not words:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="llboot-gpu-runtimes-") as scratch:
        stage = configure_last_stage(Path(words[0]).resolve(), words[1:] or "--cuda 8.0 --amdgpu gfx90a".split(), Path(scratch, "work"))
        triples = stage["cmake"].get("LLVM_RUNTIME_TARGETS", "default").split(";")[1:]
        return sum_up([passes(triple, check_gpu, stage, triple, "--configure-only" not in sys.argv) for triple in triples])


if __name__ == "__main__":
    sys.exit(main())
