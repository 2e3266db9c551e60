#!/bin/sh
# Tries llboot's offload runtime on an NVIDIA GPU.
#   ci/gpu.sh         builds the preset `runtimes` for sm_90 with the CUDA in $CUDA_HOME or /usr/local/cuda, and
#                     packs the table's programs and offload's own into build/gpu.tar.xz. This needs no GPU.
#   ci/gpu.sh --run   runs that archive, on a node that needs only the driver. The results go to
#                     $OUT/results.json, or into build/gpu/.
set -eu
cd "$(dirname "$0")/.."
archive=$PWD/build/gpu.tar.xz scratch=$PWD/build/gpu

if [ "${1:-}" = --run ]; then
    rm -rf "$scratch/unpacked"
    mkdir -p "$scratch/unpacked"
    tar -xf "$archive" -C "$scratch/unpacked" --strip-components 1
    cd "${OUT:-$scratch}"
    exec "$scratch/unpacked/run" --details --known "$OLDPWD/ci/gpu-known.txt"
fi

tools/packages.sh llboot toolchain runtimes
make -s -j"$(nproc)"
work=${XDG_CACHE_HOME:-$HOME/.cache}/llboot/work/llboot-gpu
build/llboot build --preset runtimes --cuda 9.0 --amdgpu none --cuda-path "${CUDA_HOME:-/usr/local/cuda}" \
    --tests none --work "$work" --prefix "$work-prefix"

# Those of offload's tests that are only compiled, run, and held against their CHECK lines.
rm -rf "$scratch/suite"
mkdir -p "$scratch/suite"
cd "$work/source/tree/offload/test"
for file in api/*.c* mapping/*.c* offloading/*.c*; do
    if grep -q 'RUN: *%libomptarget-compile[a-z]*-run-and-check-generic *$' "$file" &&
        ! grep 'RUN:' "$file" | grep -qv 'run-and-check-generic *$' &&
        ! grep -Eq 'REQUIRES:|(UNSUPPORTED|XFAIL):.*(nvptx|x86_64|\*|!|gpu\b.*nvidia)|#include "' "$file"; then
        cp --parents "$file" "$scratch/suite"
    fi
done
cd "$OLDPWD"
build/llboot verify "$work-prefix" --suite "$scratch/suite" --known ci/gpu-known.txt --bundle "$scratch/gpu.tar.gz" --replace
# Most of it is Debian's libLLVM, which needs xz's filter for x86 code to fit.
gunzip -f "$scratch/gpu.tar.gz"
xz --x86 --lzma2=preset=6 --stdout "$scratch/gpu.tar" >"$archive"
rm "$scratch/gpu.tar"
[ "$(stat -c %s "$archive")" -lt 50000000 ] || { echo "gpu.sh: $archive has 50 MB or more" >&2 && exit 1; }
